import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

export type Argv = [program: string, ...args: string[]];

/** What a command still reaches of the hidden folders. */
export interface Openings {
  writable: string[];
  readable: string[];
}

export type Sandbox = (argv: Argv, openings: Openings) => Argv;

export const noSandbox: Sandbox = (argv) => argv;

/** Bubblewrap, if it is installed and allowed here. Nothing depends on it: it only puts more out of a job's reach. */
export async function findSandbox(foldersOnPath: string[], hidden: string[]): Promise<Sandbox> {
  const bubblewrap = foldersOnPath.map((folder) => join(folder, 'bwrap')).find((file) => existsSync(file));
  if (!bubblewrap) return noSandbox;
  const sandbox: Sandbox = (argv, { writable, readable }) => [
    bubblewrap,
    ...['--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc', '--die-with-parent'],
    ...hidden.flatMap((folder) => ['--tmpfs', folder]),
    ...readable.flatMap((folder) => ['--ro-bind', folder, folder]),
    ...writable.flatMap((folder) => ['--bind', folder, folder]),
    ...argv,
  ];
  const [program, ...args] = sandbox(['/bin/sh', '-c', ':'], { writable: [], readable: [] });
  return promisify(execFile)(program, args).then(
    () => sandbox,
    () => noSandbox,
  );
}
