import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

/** Every process of a command inherits this variable, and so can be found after it has left the process group. */
export const WORKSPACE_VARIABLE = 'LANDFALL_WORKSPACE';

const PATIENCE_MS = 10_000;
const hasProcFolder = process.platform === 'linux';

/** Call this before a command starts in `workspace`. What it returns ends all that the command left running. */
export function watchForStrays(workspace: string): () => Promise<void> {
  const mark = `${WORKSPACE_VARIABLE}=${workspace}`;
  if (!hasProcFolder) return () => endAll(() => markedByPs(mark));
  const elders = new Set(processIds());
  const isStray = (pid: number): boolean => isMarked(pid, mark) || (!elders.has(pid) && lurksIn(pid, workspace));
  return () => endAll(() => processIds().filter(isStray));
}

export function kill(pid: number): void {
  unlessGone(() => process.kill(pid, 'SIGKILL'));
}

async function endAll(find: () => number[] | Promise<number[]>): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let strays = await find(); strays.length > 0; strays = await find()) {
    if (performance.now() > deadline) throw new Error(`A command left processes that will not end: ${strays.join()}`);
    strays.forEach(kill);
    await delay(1);
  }
}

function processIds(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

function isMarked(pid: number, mark: string): boolean {
  return unlessGone(() => readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`${mark}\0`));
}

/** Finds a daemon that has cleared its environment. One with a terminal is a person looking around, and is spared. */
function lurksIn(pid: number, workspace: string): boolean {
  return unlessGone(() => {
    if (!`${readlinkSync(`/proc/${pid}/cwd`)}/`.startsWith(`${workspace}/`)) return false;
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [, , , , terminal] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return terminal === '0';
  });
}

async function markedByPs(mark: string): Promise<number[]> {
  const { stdout } = await promisify(execFile)('ps', ['-AEww', '-o', 'pid=,command='], { maxBuffer: Infinity });
  const marked = stdout.split('\n').filter((line) => `${line} `.includes(` ${mark} `));
  return marked.map((line) => Number.parseInt(line, 10));
}

/** A process may end at any moment, or be another user's. */
function unlessGone(ask: () => boolean): boolean {
  try {
    return ask();
  } catch {
    return false;
  }
}
