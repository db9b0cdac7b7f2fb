import { describe, expect, it } from '@jest/globals';
import { parseConfig } from '@landfall/contracts';
import { scratchClone, write } from '../checkout/scratch.fixture';
import { detectRecipe } from './detect';
import { projectAt } from './project';
import { configText } from './template';

const detect = (files: Record<string, string>) =>
  detectRecipe({ files: Object.keys(files), read: (path) => Promise.resolve(files[path] ?? '') });
const manifest = (scripts: object, more = {}) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const tested = manifest({ test: 'jest' });

describe('a Node project', () => {
  it('builds before it tests, and leaves out scripts that edit files', async () => {
    const recipe = await detect(manifest({ test: 'jest', build: 'tsc', lint: 'eslint --fix .', typecheck: 'tsc' }));
    expect(recipe?.jobs).toEqual({ typecheck: 'npm run typecheck', test: 'npm run build && npm test' });
  });

  it.each<[Record<string, string>, string]>([
    [{}, 'npm install --no-package-lock'],
    [{ 'package-lock.json': '' }, 'npm ci'],
    [{ 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile'],
    [{ 'yarn.lock': '' }, 'yarn install --frozen-lockfile'],
    [{ 'yarn.lock': '', '.yarnrc.yml': '' }, 'yarn install --immutable'],
  ])('installs without changing a tracked file, given %j', async (locks, run) => {
    expect((await detect({ ...tested, ...locks }))?.setup).toMatchObject({
      run,
      inputs: expect.arrayContaining(['**/package.json', '.npmrc']),
    });
  });

  it.each([
    manifest({ test: 'jest', prepare: 'tsc' }),
    manifest({ test: 'jest' }, { workspaces: ['packages/*'] }),
    manifest({ test: 'jest' }, { dependencies: { local: 'file:vendor/local' } }),
  ])('lets setup depend on the whole tree when installing reads sources: %j', async (files) => {
    expect((await detect(files))?.setup).toEqual({ run: 'npm install --no-package-lock' });
  });

  it("does not take npm's placeholder, or a broken manifest, for a test", async () => {
    expect(await detect(manifest({ test: 'echo "Error: no test specified" && exit 1' }))).toBeUndefined();
    expect(await detect({ 'package.json': '{' })).toBeUndefined();
  });
});

describe('a Python project', () => {
  const tests = { 'tests/test_a.py': 'def test_a(): pass' };

  it('installs itself with its test extras, and so depends on the whole tree', async () => {
    const pyproject = '[project]\nname = "a"\n[project.optional-dependencies]\ntest = ["hypothesis"]';
    const recipe = await detect({ ...tests, 'pyproject.toml': pyproject });
    expect(recipe?.setup).toEqual({ run: expect.stringContaining("-e '.[test]' pytest") });
  });

  it('depends on its requirements alone, unless they lead elsewhere', async () => {
    expect((await detect({ ...tests, 'requirements.txt': 'flask' }))?.setup?.inputs).toEqual(['requirements.txt']);
    expect((await detect({ ...tests, 'requirements.txt': '-r base.txt' }))?.setup?.inputs).toBeUndefined();
  });

  it('uses unittest only if that would find every test', async () => {
    const classic = { 'tests/test_b.py': 'class B(unittest.TestCase): pass' };
    expect((await detect(classic))?.jobs).toEqual({ test: 'python3 -m unittest discover -s tests' });
    expect((await detect({ ...classic, ...tests }))?.jobs).toEqual({ test: '.venv/bin/python -m pytest' });
  });
});

it.each<[Record<string, string>, object]>([
  [{ 'go.mod': '' }, { vet: 'go vet ./...', test: 'go test ./...' }],
  [{ 'Cargo.toml': '', 'Cargo.lock': '' }, { test: 'cargo test --workspace --locked' }],
  [{ Makefile: 'lint := yes\n.PHONY: check\nall test: main\n\ttrue\n' }, { test: 'make test' }],
])('finds the jobs of %j', async (files, jobs) => {
  expect((await detect(files))?.jobs).toEqual(jobs);
});

it('reads the commit, not the files lying in the checkout', async () => {
  const git = await scratchClone(tested);
  await write(git, { 'package-lock.json': '{}' });
  expect((await detectRecipe(await projectAt(git, 'HEAD')))?.setup?.run).toBe('npm install --no-package-lock');
});

it('drafts a valid file that narrows no job', () => {
  const recipe = { source: 'here', setup: { run: `echo "it's" \\ done`, inputs: [] }, jobs: { test: 'make test' } };
  const config = parseConfig(Buffer.from(configText(recipe, 'release/2.x', ['**', '!a "b"'])));
  expect(config).toMatchObject({
    data: { trunk: 'release/2.x', setup: recipe.setup, acceptance: { pre_authorized: ['**', '!a "b"'] } },
  });
  expect(config).not.toHaveProperty('data.jobs.test.inputs');
});
