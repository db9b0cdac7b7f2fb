// Installs the dependencies if any is missing or stale. It runs before they are there, so it is plain JavaScript.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** @typedef {Record<string, { version: string, optional?: boolean }>} Packages */

const root = join(import.meta.dirname, '..');

/** @type {(text: string) => { packages: Packages }} */
const parseLock = JSON.parse;

/** @type {(lock: string) => Packages} */
const packagesIn = (lock) => (existsSync(lock) ? parseLock(readFileSync(lock, 'utf8')).packages : {});

const installed = packagesIn(join(root, 'node_modules/.package-lock.json'));
const stale = Object.entries(packagesIn(join(root, 'package-lock.json'))).some(
  ([path, { version, optional }]) => path !== '' && !optional && installed[path]?.version !== version,
);

if (stale) {
  // During a global install from git, npm hands its own settings down, and these would send the install elsewhere.
  const here = ['--global=false', '--location=project', `--prefix=${root}`, '--include=dev', '--dry-run=false'];
  const { status } = spawnSync(
    'npm',
    ['install', '--no-save', '--no-audit', '--no-fund', '--loglevel=error', ...here],
    {
      cwd: root,
      // The install ends by running `prepare`, which would come back here, and build what the caller builds next.
      env: { ...process.env, LANDFALL_INSTALLING: '1' },
      stdio: ['ignore', process.stderr, process.stderr],
    },
  );
  process.exitCode = status ?? 1;
}
