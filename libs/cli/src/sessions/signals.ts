import { type ChildProcess, execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

type Relays = Partial<Record<NodeJS.Signals, () => void>>;

const GRACE_MS = 1000;
const POLL_MS = 20;

/** For a child in a group of its own, which the terminal's signals no longer reach. Returns the way to stop relaying. */
export function relayToGroup({ pid }: ChildProcess): () => void {
  const send = (signal: NodeJS.Signals) => (): void => void (pid && signalled(-pid, signal));
  const passed = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGWINCH', 'SIGCONT'] as const;
  return relay({
    ...Object.fromEntries(passed.map((signal) => [signal, send(signal)])),
    // A group that has no terminal ignores SIGTSTP.
    SIGTSTP: () => {
      send('SIGSTOP')();
      process.kill(process.pid, 'SIGSTOP');
    },
  });
}

/** For a child that shares the terminal, which itself delivers Ctrl-C and its like. Returns the way to stop relaying. */
export function relayToSession({ pid }: ChildProcess): () => void {
  const send = (signal: NodeJS.Signals) => (): void => {
    // An interactive shell leads a group. Any other child is in this process's, with whatever started this process.
    if (!pid || signalled(-pid, signal)) return;
    void familyOf(pid).then((family) => family.forEach((member) => signalled(member, signal)));
  };
  return relay({ SIGTERM: send('SIGTERM'), SIGHUP: send('SIGHUP') });
}

/** A shell's background commands ignore SIGINT, and would outlive an interrupted script. The rest get time to tidy up. */
export async function endStragglers(child: ChildProcess): Promise<void> {
  await grace(child);
  await endGroup(child);
}

/** Asks the group that a child leads to end, and kills what is left of it soon after. */
export async function endGroup(child: ChildProcess): Promise<void> {
  if (!child.pid || !signalled(-child.pid, 'SIGTERM')) return;
  await grace(child);
  signalled(-child.pid, 'SIGKILL');
}

async function grace({ pid }: ChildProcess): Promise<void> {
  for (const end = Date.now() + GRACE_MS; pid && Date.now() < end && signalled(-pid, 0);) await delay(POLL_MS);
}

function relay(relays: Relays): () => void {
  const entries = Object.entries(relays);
  for (const [signal, handler] of entries) process.on(signal, handler);
  return () => entries.forEach(([signal, handler]) => process.off(signal, handler));
}

function signalled(target: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, signal);
  } catch {
    return false;
  }
}

/** A process and its descendants. Without `ps`, only the process. */
async function familyOf(pid: number): Promise<Set<number>> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=', '-o', 'ppid=']).catch(() => ({ stdout: '' }));
  const pairs = [...stdout.matchAll(/(\d+) +(\d+)/g)];
  const family = new Set([pid]);
  for (const member of family) {
    for (const [, child, parent] of pairs) if (Number(parent) === member) family.add(Number(child));
  }
  return family;
}
