import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import pWaitFor from 'p-wait-for';
import { tether } from '@landfall/tether';
import { identityOf, isRunning, pidOf, unlessEnded } from '../processes/identity';
import { borrowedAccount } from './account';

export interface Program {
  child: ChildProcess;
  /** Settles when it has printed the text, or has ended without doing so. */
  says(text: string): Promise<boolean>;
  /** How it ended, with its last words. */
  ended: Promise<string>;
}

const LINES_KEPT = 12;
const ORPHAN_PATIENCE_MS = 30_000;

/** Runs PostgreSQL's programs on one folder, one at a time. */
export class Launcher {
  /**
   * The folder, as the programs must name it. A borrowed account may not pass through root's private folders, but on
   * Linux it may use a descriptor that root opened.
   */
  readonly folderInside: string;

  constructor(
    private readonly bin: string,
    readonly folder: string,
    private readonly record: string,
  ) {
    this.folderInside = borrowedAccount && process.platform === 'linux' ? '/proc/self/fd/3' : folder;
  }

  launch(name: 'initdb' | 'postgres', args: string[]): Program {
    const descriptor = openSync(this.folder, 'r');
    const child = spawn(join(this.bin, name), args, {
      ...borrowedAccount,
      cwd: '/',
      env: { LC_ALL: 'C', TZ: 'UTC' },
      // Out of the terminal's process group, so that Ctrl-C reaches the services first.
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', descriptor],
    });
    closeSync(descriptor);
    tether(child, 'INT');
    if (child.pid) writeFileSync(this.record, identityOf(child.pid) ?? '');
    return watch(name, child);
  }

  /** Stops the program that an earlier launcher left running. */
  async stopOrphan(): Promise<void> {
    const orphan = existsSync(this.record) ? readFileSync(this.record, 'utf8') : '';
    if (!isRunning(orphan)) return;
    unlessEnded(() => process.kill(pidOf(orphan), 'SIGINT'));
    await pWaitFor(() => !isRunning(orphan), {
      timeout: {
        milliseconds: ORPHAN_PATIENCE_MS,
        message: `An earlier server's PostgreSQL (process ${pidOf(orphan)}) will not stop. End it, and start again.`,
      },
    });
  }
}

function watch(name: string, child: ChildProcess): Program {
  const lines = createInterface(child.stderr as Readable);
  let last: string[] = [];
  const keep = (line: string): void => void (last = [...last, line].slice(-LINES_KEPT));
  lines.on('line', keep);
  child.on('error', (error) => keep(error.message));
  const ended = new Promise<string>((resolve) => {
    child.once('close', (code, signal) =>
      resolve([`${name} ended with ${signal ?? `status ${code}`}.`, ...last].join('\n')),
    );
  });
  const says = (text: string): Promise<boolean> =>
    new Promise((resolve) => {
      lines.on('line', (line) => line.includes(text) && resolve(true)).once('close', () => resolve(false));
    });
  return { child, says, ended };
}
