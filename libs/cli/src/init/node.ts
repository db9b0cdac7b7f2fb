import { z } from 'zod';
import { fieldsOf } from '../program/json';
import type { Project, Recipe } from './project';

const table = z.record(z.string(), z.string()).catch({});
const manifestSchema = z.looseObject({
  scripts: table,
  dependencies: table,
  devDependencies: table,
  optionalDependencies: table,
  packageManager: z.string().catch(''),
});
type Manifest = z.infer<typeof manifestSchema>;

interface Manager {
  name: string;
  install: string;
  reads: string[];
}

const CHECKS = ['lint', 'typecheck', 'type-check'];
const INSTALL_HOOK = /^((pre|post)?(install|prepare)|prepublish|dependencies|pnpm:devPreinstall)$/;
const LOCAL_DEPENDENCY = /^(file:|link:|portal:|patch:|workspace:|\.|\/|~\/)/;
const READS_MORE = /^(binding\.gyp|pnpm-workspace\.yaml|\.pnpmfile\.[cm]js)$/;
/** It edits tracked files, never ends, or is the failing placeholder that `npm init` writes. */
const UNFIT_FOR_A_GATE = /--(fix|write|watch(All)?)(\s|$)|no test specified/;

export async function detectNode(project: Project): Promise<Recipe | undefined> {
  if (!project.files.includes('package.json')) return undefined;
  const manifest = manifestSchema.parse(fieldsOf(await project.read('package.json')));
  const manager = managerOf(project.files, manifest);
  const fit = (script: string): boolean =>
    Boolean(manifest.scripts[script]) && !UNFIT_FOR_A_GATE.test(manifest.scripts[script] ?? '');
  const command = (script: string): string => `${manager.name} ${script === 'test' ? script : `run ${script}`}`;

  const jobs = Object.fromEntries(CHECKS.filter(fit).map((script) => [script, command(script)]));
  // Tests may need the build's output, and nothing says where that goes, so the two share a job.
  const chain = ['build', 'test'].filter(fit);
  const last = chain.at(-1);
  if (last) jobs[last] = chain.map(command).join(' && ');
  if (Object.keys(jobs).length === 0) return undefined;
  return { source: 'package.json', setup: setupOf(project.files, manifest, manager), jobs };
}

function managerOf(files: string[], { packageManager }: Manifest): Manager {
  const has = (file: string): boolean => files.includes(file);
  const declared = packageManager.split('@')[0];
  const name = declared || (has('pnpm-lock.yaml') ? 'pnpm' : has('yarn.lock') ? 'yarn' : 'npm');
  if (name === 'pnpm') {
    const flag = has('pnpm-lock.yaml') ? '--frozen-lockfile' : '--no-lockfile';
    return { name, install: `pnpm install ${flag}`, reads: ['pnpm-*.yaml', '.pnpmfile.*'] };
  }
  if (name === 'yarn') {
    const flag = has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(packageManager) ? '--immutable' : '--frozen-lockfile';
    return { name, install: `yarn install ${flag}`, reads: ['yarn.lock', '.yarnrc*', '.yarn/**'] };
  }
  const locks = ['package-lock.json', 'npm-shrinkwrap.json'];
  return { name: 'npm', install: locks.some(has) ? 'npm ci' : 'npm install --no-package-lock', reads: locks };
}

function setupOf(files: string[], manifest: Manifest, { install, reads }: Manager): Recipe['setup'] {
  const versions = Object.values({
    ...manifest.dependencies,
    ...manifest.devDependencies,
    ...manifest.optionalDependencies,
  });
  const readsSources =
    ['workspaces', 'pnpm', 'resolutions'].some((key) => key in manifest) ||
    Object.keys(manifest.scripts).some((script) => INSTALL_HOOK.test(script)) ||
    versions.some((version) => LOCAL_DEPENDENCY.test(version)) ||
    files.some((file) => READS_MORE.test(file));
  if (readsSources) return { run: install };
  return { run: install, inputs: ['**/package.json', ...reads, '.npmrc'] };
}
