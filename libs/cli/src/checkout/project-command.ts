import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { OUTPUT_TAIL_LENGTH } from '@landfall/contracts/plain';
import { tetherGroup } from '@landfall/tether';
import { interrupted } from '../program/interruption';
import { linesOf, spanOf } from '../terminal/text';

interface ProjectCommand {
  run: string;
  timeout: number;
  env?: NodeJS.ProcessEnv;
}

export interface CommandFailure {
  /** Completes "The command ...". */
  how: string;
  /** The last lines that it printed. */
  output: string[];
}

const LINES_KEPT = 60;
const DRAIN_MS = 250;

/** Runs one of the project's own commands in a checkout. It gives nothing if the command succeeds. */
export async function runProjectCommand(
  directory: string,
  { run, timeout, env: own }: ProjectCommand,
  hear?: (text: string) => void,
): Promise<CommandFailure | undefined> {
  if (interrupted.aborted) return { how: 'was interrupted', output: [] };
  const env = { ...process.env, LANDFALL_TOKEN: undefined, ...own };
  const child = spawn('sh', ['-c', run], { cwd: directory, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  tetherGroup(child);
  const streams = [child.stdout, child.stderr];
  let tail = '';
  for (const stream of streams) {
    stream.setEncoding('utf8').on('data', (text: string) => (tail = (tail + text).slice(-OUTPUT_TAIL_LENGTH)));
    if (hear) stream.on('data', hear);
  }

  let stopped: string | undefined;
  const stop = (why: string): void => {
    stopped = why;
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  };
  const interrupt = (): void => stop('was interrupted');
  const timer = setTimeout(stop, timeout, `took longer than ${spanOf(timeout)}`);
  interrupted.addEventListener('abort', interrupt);
  const closed = new Promise((resolve) => child.once('close', resolve));
  await once(child, 'exit').finally(() => {
    clearTimeout(timer);
    interrupted.removeEventListener('abort', interrupt);
  });

  // A daemon that the command left behind may hold its output open for ever.
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of streams) stream.destroy();
  if (child.exitCode === 0) return undefined;
  const how = stopped ?? (child.signalCode ? `was ended by ${child.signalCode}` : `exited with ${child.exitCode}`);
  return { how, output: linesOf(tail.trimEnd()).slice(-LINES_KEPT) };
}
