import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Variables } from '../environment/variables';

export interface Program {
  argv: [program: string, ...args: string[]];
  env: Variables;
  /** Arguments that it reads from descriptor 3, which no process list shows. */
  privateArgs?: string[];
}

/** What a command still reaches of the hidden folders. */
export interface Openings {
  writable: string[];
  readable: string[];
}

export type Sandbox = (program: Program, openings: Openings) => Program;

export const noSandbox: Sandbox = (program) => program;

/** Bubblewrap, if it is installed and allowed here. Nothing depends on it: it only puts more out of a job's reach. */
export async function findSandbox(foldersOnPath: string[], hidden: string[]): Promise<Sandbox> {
  const bubblewrap = foldersOnPath.map((folder) => join(folder, 'bwrap')).find((file) => existsSync(file));
  if (!bubblewrap) return noSandbox;
  const walls = [
    ...['--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc', '--die-with-parent'],
    ...hidden.flatMap((folder) => ['--tmpfs', folder]),
  ];
  const [code] = (await once(spawn(bubblewrap, [...walls, '/bin/sh', '-c', ':'], { stdio: 'ignore' }), 'exit').catch(
    () => [null],
  )) as [number | null];
  if (code !== 0) return noSandbox;
  return ({ argv, env }, { writable, readable }) => ({
    argv: [
      bubblewrap,
      ...walls,
      ...readable.flatMap((folder) => ['--ro-bind', folder, folder]),
      ...writable.flatMap((folder) => ['--bind', folder, folder]),
      ...['--args', '3', ...argv],
    ],
    // Bubblewrap starts outside its walls, where a job's LD_PRELOAD would run the job's code.
    env: {},
    privateArgs: Object.entries(env).flatMap((variable) => ['--setenv', ...variable]),
  });
}
