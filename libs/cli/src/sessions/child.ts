import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { type Outcome, policies, policyIn, refuse, step, succeed } from '@landfall/contracts/plain';
import { tetherGroup } from '@landfall/tether';
import { despiteCtrlC, interrupted } from '../program/interruption';
import { say } from '../terminal/reply';
import { endStragglers, relayToGroup, relayToSession } from './signals';

export interface ChildOptions {
  /** Standard output is then kept for the result, and the child's goes to standard error. */
  json?: boolean;
}

export type Words = [program: string, ...args: string[]];

export interface Child extends ChildOptions {
  words: Words;
  directory: string;
  env?: NodeJS.ProcessEnv;
}

export type Exited = Outcome<{ exit_code: number }>;

/** Runs project code in a process group of its own. It can read and write the terminal, but does not control it. */
export function runInGroup(child: Child): Promise<Exited> {
  return run(child, 'group');
}

/** The one way in which a child comes to have the terminal. */
export async function handOverTerminal(verb: string, child: Child): Promise<Exited> {
  const policy = policyIn(policies, verb);
  if (!policy.ok) return policy;
  if (!policy.data.effects.includes('session')) {
    const message = `"${verb}" is not registered as a session, so it may not take the terminal. Nothing was started.`;
    return refuse('invalid_arguments', message, [step(['shell'], 'to work at a terminal in this checkout')]);
  }
  // Node can give a child a group only along with a session, which would cost it the terminal, and a shell its jobs.
  return [0, 1, 2].some(isatty) ? despiteCtrlC(() => run(child, 'terminal')) : runInGroup(child);
}

async function run({ words, directory, env, json }: Child, has: 'group' | 'terminal'): Promise<Exited> {
  const [program, ...args] = words;
  if (program === '') return refuse('invalid_arguments', 'The command is empty, so nothing was started.');
  const child = spawn(program, args, {
    cwd: directory,
    env: { ...process.env, PWD: directory, ...env },
    detached: has === 'group',
    stdio: [0, json ? 2 : 1, 2],
  });
  const stopRelaying = has === 'group' ? relayToGroup(child) : relayToSession(child);
  if (has === 'group') tetherGroup(child);
  try {
    await once(child, 'exit');
    if (has === 'group' && (interrupted.aborted || child.signalCode)) await endStragglers(child);
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const message = missing ? `${program} was not found.` : `${program} could not be run: ${(error as Error).message}`;
    say(message);
    return failed(message, missing ? 127 : 126);
  } finally {
    stopRelaying();
  }
  const { exitCode, signalCode } = child;
  if (signalCode) return failed(`${program} was ended by ${signalCode}.`, 128 + constants.signals[signalCode]);
  return exitCode ? failed(`${program} exited with ${exitCode}.`, exitCode) : succeed({ exit_code: 0 });
}

function failed(message: string, exit_code: number): Exited {
  return refuse('command_failed', message, [step(['progress'], 'to see what has run')], { exit_code });
}
