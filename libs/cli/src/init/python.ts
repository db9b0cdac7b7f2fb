import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { shellWord } from '@landfall/contracts/plain';
import type { Project, Recipe } from './project';

const lists = z.record(z.string(), z.array(z.unknown())).catch({});
const pyprojectSchema = z.object({
  project: z.object({ 'optional-dependencies': lists }).optional().catch(undefined),
  'build-system': z.unknown().optional(),
  'dependency-groups': lists,
});

const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;
const REQUIREMENTS = /^((dev|test)[-_])?requirements([-_/](dev|tests?))?\.txt$/;
const FOR_TESTS = ['test', 'tests', 'testing', 'dev'];
const SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'pytest.ini', '.pytest.ini'];
/** A line of a requirements file that leads pip to another file. */
const READS_MORE = /^\s*(-[rcef]|--(requirement|constraint|editable|find-links)|\.|[\w-]+\/)|file:/m;
const MOST_TESTS_READ = 50;

export async function detectPython(project: Project): Promise<Recipe | undefined> {
  const { files } = project;
  const tests = files.filter((file) => TEST_FILE.test(file));
  if (tests.length === 0) return undefined;
  const check = await runnerOf(project, tests);

  if (files.includes('uv.lock')) {
    return {
      source: 'uv.lock',
      setup: { run: 'uv sync --locked --all-extras' },
      jobs: { test: `.venv/bin/python ${check}` },
    };
  }
  if (files.includes('poetry.lock')) {
    const run = 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --all-extras';
    return { source: 'poetry.lock', setup: { run }, jobs: { test: `.venv/bin/python ${check}` } };
  }

  const requirements = files.filter((file) => REQUIREMENTS.test(file));
  const own = await ownPackages(project);
  const settings = (await Promise.all(SETTINGS.map((file) => project.read(file)))).join('\n');
  const tools = check === '-m pytest' ? ['pytest', ...(settings.includes('--cov') ? ['pytest-cov'] : [])] : [];
  const wanted = [...requirements.flatMap((file) => ['-r', file]), ...own, ...tools];
  const source = 'its Python tests';
  if (wanted.length === 0) return { source, jobs: { test: `python3 ${check}` } };

  const listed = await Promise.all(requirements.map((file) => project.read(file)));
  const readsSources = own.length > 0 || listed.some((text) => READS_MORE.test(text));
  const run = `python3 -m venv .venv && .venv/bin/pip install --quiet ${wanted.map(shellWord).join(' ')}`;
  // Git does not yet know to ignore the environment, and a checkout with untracked files cannot be gated.
  const setup = { run: `${run} && echo '*' > .venv/.gitignore`, ...(!readsSources && { inputs: requirements }) };
  return { source, setup, jobs: { test: `.venv/bin/python ${check}` } };
}

/** Unittest passes when it finds nothing, so it is chosen only if it is sure to find every test. */
async function runnerOf(project: Project, tests: string[]): Promise<string> {
  const [folder, ...others] = new Set(tests.map((file) => posix.dirname(file)));
  if (!folder || others.length > 0 || tests.length > MOST_TESTS_READ) return '-m pytest';
  if (!tests.every((file) => posix.basename(file).startsWith('test'))) return '-m pytest';
  const texts = await Promise.all(tests.map((file) => project.read(file)));
  const plain = texts.every((text) => text.includes('TestCase') && !/pytest|^def test/m.test(text));
  return plain ? `-m unittest discover -s ${shellWord(folder)}` : '-m pytest';
}

/** Arguments for pip that install the project itself, and what it declares for its tests. */
async function ownPackages(project: Project): Promise<string[]> {
  const pyproject = pyprojectSchema.parse(tableOf(await project.read('pyproject.toml')));
  const extras = FOR_TESTS.filter((name) => pyproject.project?.['optional-dependencies'][name]);
  const group = FOR_TESTS.map((name) => pyproject['dependency-groups'][name]).find(Boolean) ?? [];
  const installable = pyproject.project ?? pyproject['build-system'] ?? project.files.includes('setup.py');
  const itself = installable ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : [];
  return [...itself, ...group.filter((each) => typeof each === 'string')];
}

function tableOf(toml: string): object {
  try {
    return parseToml(toml);
  } catch {
    return {};
  }
}
