import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { tetherGroup } from '@landfall/tether';
import type { Words } from '../../sessions/child';
import { endGroup } from '../../sessions/signals';
import { spanOf } from '../../terminal/text';

export interface Start {
  words: Words;
  directory: string;
  env: NodeJS.ProcessEnv;
  prompt: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface Ran {
  stdout: Buffer;
  /** The end of its standard error. It may hold secrets, so it is for this terminal and never for the server. */
  complaint: string;
  /** Follows "The command". */
  failure?: string;
  /** Trying again would be no use. */
  unstartable?: true;
}

const MOST_OUTPUT_MIB = 16;
const COMPLAINT_LENGTH = 2000;
const DRAIN_MS = 1000;

/** Runs the command once, in a process group of its own. When this returns, nothing is left of that group. */
export async function runCommand({ words, directory, env, prompt, timeoutMs, signal }: Start): Promise<Ran> {
  const [program, ...args] = words;
  // A relative path would otherwise name a program in the source under review.
  const child = spawn(program.includes('/') ? resolve(program) : program, args, {
    cwd: directory,
    env: { ...inherited(), PWD: directory, ...env },
    detached: true,
  });
  try {
    await once(child, 'spawn');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const failure = code === 'ENOENT' ? 'was not found' : `could not be started (${code})`;
    return { stdout: Buffer.alloc(0), complaint: '', failure, unstartable: true };
  }
  tetherGroup(child);
  // It need not read its prompt.
  child.stdin.on('error', () => undefined).end(prompt);
  return watch(child, timeoutMs, signal);
}

async function watch(child: ChildProcessWithoutNullStreams, timeoutMs: number, signal: AbortSignal): Promise<Ran> {
  const closed = new Promise((done) => child.once('close', done));
  const output: Buffer[] = [];
  let bytes = 0;
  let complaint = '';
  let release = (): void => undefined;
  const failure = await new Promise<string | undefined>((end) => {
    const stop = (): void => end('was stopped');
    const timer = setTimeout(end, timeoutMs, `ran out of its ${spanOf(timeoutMs)}`);
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    release = () => void (clearTimeout(timer), signal.removeEventListener('abort', stop));
    child.once('exit', (code, by) => end(by ? `was ended by ${by}` : code ? `exited with ${code}` : undefined));
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (complaint = (complaint + text).slice(-COMPLAINT_LENGTH)));
    child.stdout.on('data', (chunk: Buffer) => {
      if ((bytes += chunk.length) <= MOST_OUTPUT_MIB * 2 ** 20) output.push(chunk);
      else end(`printed more than ${MOST_OUTPUT_MIB} MiB`);
    });
  });
  release();
  await endGroup(child);
  // A process that has left the group may hold the pipes open for ever.
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  for (const pipe of child.stdio) pipe?.destroy();
  return { stdout: Buffer.concat(output), complaint, failure };
}

/** None of Landfall's variables, which hold its tokens and keys, and no folder on the path that is within the source. */
function inherited(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !name.startsWith('LANDFALL_'));
  const path = process.env.PATH?.split(delimiter).map((folder) => resolve(folder));
  return { ...Object.fromEntries(kept), PATH: path?.join(delimiter) };
}
