import { spawn } from 'node:child_process';
import { once } from 'node:events';

import type { Writable } from 'node:stream';
import { openOutputPipe } from './output-pipe';
import type { Program } from './sandbox';
import { kill, watchForStrays, WORKSPACE_VARIABLE } from './strays';

export interface Launch extends Program {
  folder: string;
  /** Where to keep the named pipe that carries the output. */
  pipe: string;
  timeoutMs: number;
  signal: AbortSignal;
  receive: (bytes: Buffer) => void;
}

/** `code` is null if a signal from elsewhere ended the process. */
export type Exit = { kind: 'exited'; code: number | null } | { kind: 'timeout' } | { kind: 'stopped' };

/** Returns once the process and all that it started have ended, and their output has been received. */
export async function runProcess(launch: Launch): Promise<Exit> {
  const pipe = await openOutputPipe(launch.pipe, launch.receive);
  const endStrays = watchForStrays(launch.folder);
  try {
    return await runGroup(launch, pipe.writeEnd);
  } finally {
    await endStrays().finally(() => pipe.close());
  }
}

async function runGroup({ argv, folder, env, privateArgs, timeoutMs, signal }: Launch, output: number): Promise<Exit> {
  if (signal.aborted) return { kind: 'stopped' };
  if (privateArgs?.some((arg) => arg.includes('\0'))) throw new Error('A variable holds a NUL character.');
  const [program, ...args] = argv;
  const child = spawn(program, args, {
    cwd: folder,
    env: { ...env, [WORKSPACE_VARIABLE]: folder },
    stdio: ['ignore', output, output, privateArgs ? 'pipe' : 'ignore'],
    detached: true,
  });
  // If it ends without reading them, its exit says so.
  (child.stdio[3] as Writable | null)?.on('error', () => undefined).end(privateArgs?.map((arg) => `${arg}\0`).join(''));
  const killGroup = (): void => {
    if (child.pid !== undefined) kill(-child.pid);
  };
  let cutShort: Exit | undefined;
  const cut = (kind: 'timeout' | 'stopped'): void => {
    cutShort ??= { kind };
    killGroup();
  };
  const stop = (): void => cut('stopped');
  const timer = setTimeout(cut, timeoutMs, 'timeout');
  signal.addEventListener('abort', stop);
  try {
    await once(child, 'exit');
    return cutShort ?? { kind: 'exited', code: child.exitCode };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    killGroup();
  }
}
