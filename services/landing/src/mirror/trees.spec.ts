import { afterAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Scratch } from './scratch.fixture';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const path = fc
  .array(fc.constantFrom('a', 'b c', 'é\n'), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join('/'));
const withoutFilesAsFolders = (all: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(all).filter(([name]) => !Object.keys(all).some((other) => other.startsWith(`${name}/`))),
  );
const files = fc.dictionary(path, fc.constantFrom('1', '2'), { maxKeys: 6 }).map(withoutFilesAsFolders);

test('finds the same changed paths as git, where files and folders trade places', async () => {
  await fc.assert(
    fc.asyncProperty(files, files, async (before, after) => {
      const [from, to] = [await scratch.commit(before), await scratch.commit(after)];
      const byGit = await scratch.git.list(['diff', '--name-only', '--no-renames', '-z', from, to]);

      expect((await scratch.mirror.changedPaths(from, to)).sort()).toEqual(byGit.sort());
    }),
    { seed: 2, numRuns: 25 },
  );
});

test('gives a digest that changes with the matching files’ names, modes and content, and with nothing else', async () => {
  const digestOf = async (commit: string) =>
    scratch.mirror.trees.digest((await scratch.mirror.commit(commit)).tree, ['src/**/*.ts']);
  const plain = await digestOf(await scratch.commit({ 'src/a.ts': '1' }));
  await scratch.git.run(['update-index', '--chmod=+x', 'src/a.ts']);
  await scratch.git.run(['commit', '--quiet', '--message', 'Make it executable']);
  const different = [await digestOf(await scratch.git.run(['rev-parse', 'HEAD']))];
  for (const name of ['src/b.ts', 'src/deep/a.ts'])
    different.push(await digestOf(await scratch.commit({ [name]: '1' })));
  different.push(await digestOf(await scratch.commit({ 'src/a.ts': '2' })));

  expect(new Set([plain, ...different]).size).toBe(5);
  expect(await digestOf(await scratch.commit({ 'src/a.ts': '1', 'src/docs/a.md': '', 'a.ts': '' }))).toBe(plain);
});
