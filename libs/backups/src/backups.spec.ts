import { randomBytes } from 'node:crypto';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { type Member, PART_BYTES, UnusableBackupError } from './format';
import { readBackup, whole } from './read';
import { writeBackup } from './write';

async function written(members: Member[]): Promise<Buffer> {
  const file = new PassThrough();
  return (await Promise.all([buffer(file), writeBackup(members, file)]))[0];
}

async function read(file: Buffer, skipped = ''): Promise<Map<string, Buffer>> {
  const found = new Map<string, Buffer>();
  for await (const { name, bytes } of readBackup(Readable.from(file))) {
    if (name !== skipped) found.set(name, await whole(bytes));
  }
  return found;
}

const small = [
  { name: 'tables/a', bytes: [Buffer.from('a row\n')] },
  { name: 'objects/logs/a/one', bytes: [Buffer.from('a log')] },
];

test('gives back members of any size and name, whether or not those before them are read', async () => {
  const sizes = [0, 1, PART_BYTES - 1, PART_BYTES, 2 * PART_BYTES + 1, 5];
  const members = sizes.map((size) => ({ name: `objects/${'long/'.repeat(60)}${size}`, all: randomBytes(size) }));
  const file = await written(members.map(({ name, all }) => ({ name, bytes: [all.subarray(0, 3), all.subarray(3)] })));

  const found = await read(file, members[3]?.name);

  expect(members.map(({ name, all }) => found.get(name)?.equals(all))).toEqual([
    true,
    true,
    true,
    undefined,
    true,
    true,
  ]);
});

test('refuses a file that is cut anywhere', async () => {
  const file = await written(small);
  for (let length = 0; length < file.length; length += length < file.length - 12 ? 11 : 1) {
    await expect(read(file.subarray(0, length))).rejects.toThrow(UnusableBackupError);
  }
});

test.each([
  ['a row', 'b row'],
  ['a log', 'b log'],
])('refuses a file in which "%s" was changed and compressed again', async (from, to) => {
  const tar = gunzipSync(await written(small)).toString('latin1');

  await expect(read(gzipSync(Buffer.from(tar.replace(from, to), 'latin1')))).rejects.toThrow('digests');
});

test('leaves no end on the file if a member fails', async () => {
  function* failing(): Generator<Buffer> {
    yield Buffer.from('some');
    throw new Error('The store is down.');
  }

  await expect(written([...small, { name: 'objects/logs/a/two', bytes: failing() }])).rejects.toThrow('store is down');
});
