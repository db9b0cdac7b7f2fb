import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { shellWord } from '@landfall/contracts/plain';

interface Launch {
  argv: string[];
  env: NodeJS.ProcessEnv;
  /** Text, or the path of a file. */
  input?: string | { file: string };
}

export interface GitExit {
  /** If a signal ended it: null, or from a shell 128 more than the signal's number. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

const MOST_IDLE = 8;
const idle: ChildProcessWithoutNullStreams[] = [];

/**
 * Runs a program from one of a few long-lived shells. Node starts a child by copying its own address space, which for
 * a server takes longer than most git commands do, and stops its event loop meanwhile. A shell has almost none to copy.
 */
export async function launchFromShell({ argv, env, input }: Launch): Promise<GitExit> {
  const shell = idle.pop() ?? openShell();
  const end = randomUUID();
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${quoted(value)}`,
  );
  const command = [...variables, ...argv.map(quoted)].join(' ');
  const fed =
    typeof input === 'string'
      ? `printf %s ${quoted(input)} | ${command}`
      : `${command} <${quoted(input?.file ?? '/dev/null')}`;

  holdOpen(shell, true);
  shell.stdin.write(`${fed}; printf %03d%s $? ${end}; printf %s ${end} >&2\n`);
  const [stdout, stderr] = await Promise.all([readUpTo(shell.stdout, end), readUpTo(shell.stderr, end)]);
  holdOpen(shell, false);
  if (idle.length < MOST_IDLE) idle.push(shell);
  else shell.stdin.end();
  return { code: Number(stdout.subarray(-3)), stdout: stdout.subarray(0, -3), stderr: stderr.toString() };
}

function openShell(): ChildProcessWithoutNullStreams {
  const shell = spawn('/bin/sh', { cwd: '/', env: {} });
  const forget = (): void => void (idle.includes(shell) && idle.splice(idle.indexOf(shell), 1));
  shell.on('error', forget).on('exit', forget).stdin.on('error', forget);
  return shell;
}

/** An idle shell must not keep this process alive. It ends by itself when this process does. */
function holdOpen(shell: ChildProcessWithoutNullStreams, held: boolean): void {
  for (const handle of [shell, shell.stdin as Socket, shell.stdout as Socket, shell.stderr as Socket])
    handle[held ? 'ref' : 'unref']();
}

/** A shell would drop a NUL without a word, and so run something other than what was asked. */
function quoted(word: string): string {
  if (word.includes('\0')) throw new TypeError('An argument holds a NUL character.');
  return shellWord(word);
}

function readUpTo(stream: NodeJS.ReadableStream, end: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let tail = '';
    const died = (): void => reject(new Error('The shell that ran git has ended.'));
    const take = (chunk: Buffer): void => {
      chunks.push(chunk);
      tail = (tail + chunk.toString('latin1', Math.max(chunk.length - end.length, 0))).slice(-end.length);
      if (tail !== end) return;
      stream.off('data', take).off('close', died);
      resolve(Buffer.concat(chunks).subarray(0, -end.length));
    };
    stream.on('data', take).on('close', died);
  });
}
