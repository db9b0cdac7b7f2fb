import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { packOf } from '@landfall/snapshots';
import fc from 'fast-check';
import { Scratch } from '../mirror/scratch.fixture';
import { MalformedPackError, unpackedSize } from './measure-pack';

const scratch = new Scratch();
const large = randomBytes(200_000);
let base: string;

async function sizeOf(pack: Buffer, limit = Infinity) {
  const path = join(scratch.path, '.git', 'measured');
  await writeFile(path, pack);
  return unpackedSize(path, limit);
}

beforeAll(async () => {
  base = await scratch.commit({ large, empty: '' });
  for (const version of [1, 2, 3])
    await scratch.commit({ large: Buffer.concat([large, Buffer.from([version])]), [`new${version}`]: '' });
});
afterAll(() => scratch.remove());

test.each([
  ['a whole pack', () => []],
  ['a thin pack', () => [base]],
])('counts what git would unpack from %s, with each delta at its full size', async (_, bases) => {
  const objects = await scratch.git.run(['rev-list', '--objects', '--no-object-names', 'HEAD', '--not', ...bases()]);
  const sizes = await scratch.git.run(['cat-file', '--batch-check=%(objectsize)'], { input: objects });
  const pack = await buffer(packOf(scratch.git, 'HEAD', bases()));

  expect(pack.length).toBeLessThan(2 * large.length);
  expect(await sizeOf(pack)).toBe(sizes.split('\n').reduce((sum, size) => sum + Number(size), 0));
});

test('stops at the limit, without reading on', async () => {
  const pack = await buffer(packOf(scratch.git, 'HEAD', []));

  expect(await sizeOf(pack.subarray(0, 5000), 100_000)).toBeGreaterThan(100_000);
});

test('either measures a damaged pack or calls it malformed', async () => {
  const pack = await buffer(packOf(scratch.git, 'HEAD', [base]));
  const damage = fc.tuple(fc.nat(pack.length - 1), fc.nat(255), fc.nat(pack.length));

  await fc.assert(
    fc.asyncProperty(damage, async ([at, value, cut]) => {
      const damaged = Buffer.from(pack)
        .fill(value, at, at + 1)
        .subarray(0, Math.max(cut, at + 1));
      const result = await sizeOf(damaged, 10_000_000).catch((error: unknown) => error);
      return typeof result === 'number' || result instanceof MalformedPackError;
    }),
    { seed: 3, numRuns: 200 },
  );
});
