import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { EMPTY_TREE, Git } from './git';

const folder = mkdtempSync(join(tmpdir(), "landfall git's "));
beforeAll(() => Git.isolated(folder).run(['init', '--quiet']));
afterAll(() => rmSync(folder, { recursive: true }));

describe.each([
  ['spawned', new Git(folder)],
  ['from a shell', Git.isolated(folder)],
])('git, %s', (_, git) => {
  const awkward = fc.string({ unit: fc.constantFrom(...'\'"\\$`!%;&|<>*?~#(){} \n\t-=éa'), maxLength: 20 });

  test('takes arguments, variables and input as text, whatever they hold', async () => {
    await fc.assert(
      fc.asyncProperty(awkward, async (text) => {
        const blob = await git.run(['hash-object', '-w', '--stdin'], { input: text });
        const printed = await Promise.all([
          git.attempt(['cat-file', 'blob', blob]),
          git.attempt(['-c', `a.b=${text}`, 'config', '-z', 'a.b']),
          git.attempt(['--config-env=a.b=VALUE', 'config', '-z', 'a.b'], { env: { VALUE: text } }),
        ]);

        expect(printed.map(({ stdout }) => stdout.toString())).toEqual([text, `${text}\0`, `${text}\0`]);
      }),
      { seed: 5, numRuns: 30 },
    );
  });

  test('passes large binary content through whole', async () => {
    const bytes = Buffer.alloc(3_000_000, Buffer.from([0, 255, 10, 48]));
    writeFileSync(join(folder, 'large'), bytes);

    const blob = await git.run(['hash-object', '-w', '--stdin'], { input: { file: join(folder, 'large') } });

    expect((await git.attempt(['cat-file', 'blob', blob])).stdout.equals(bytes)).toBe(true);
  });

  test('gives the exit status and the complaint', async () => {
    expect(await git.attempt(['cat-file', '-t', 'nothing'])).toMatchObject({
      code: 128,
      stderr: expect.stringContaining('nothing'),
    });
    await expect(git.run(['log', 'a\0b'])).rejects.toThrow(/null bytes|NUL/);
  });
});

test('does not take a failure of git for an answer about ancestry', async () => {
  const git = Git.isolated(folder);
  const write = (parents: string) =>
    git.run(['hash-object', '-t', 'commit', '-w', '--stdin'], {
      input: `tree ${EMPTY_TREE}\n${parents}author A <a@example.com> 1 +0000\ncommitter A <a@example.com> 1 +0000\n\n`,
    });
  const root = await write('');
  const child = await write(`parent ${root}\n`);
  writeFileSync(join(folder, 'git'), '#!/bin/sh\nkill -9 $$\n', { mode: 0o755 });
  const killed = new Git(folder, { PATH: folder });

  expect(
    await Promise.all([git.isAncestor(root, child), git.isAncestor(child, root), git.isAncestor('1'.repeat(40), root)]),
  ).toEqual([true, false, false]);
  await expect(killed.isAncestor(root, child)).rejects.toThrow('merge-base failed');
});
