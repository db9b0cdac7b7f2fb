import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { codeOf } from './system-error';

/**
 * A name for a running process that no later one will share, fit to be a file's name. A pid alone is not that: the
 * system hands it out again, above all after a reboot. Undefined if the process has ended.
 */
export function identityOf(pid: number): string | undefined {
  const started = process.platform === 'linux' ? startFromProc(pid) : startFromPs(pid);
  return started && `${pid}-${started.replace(/\W+/g, '-')}`;
}

export function pidOf(identity: string): number {
  return Number.parseInt(identity, 10);
}

export function isRunning(identity: string): boolean {
  return identityOf(pidOf(identity)) === identity;
}

function startFromProc(pid: number): string | undefined {
  const stat = unlessEnded(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  // The program's name comes first, in brackets, and may itself hold brackets and spaces.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z') return undefined;
  return `${fields[19]} ${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()}`;
}

function startFromPs(pid: number): string | undefined {
  const { stdout } = spawnSync('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  return /^\s*[^Z\s]\S*\s+(.*\S)/.exec(stdout)?.[1];
}

/** Any process may end between one look at it and the next. */
export function unlessEnded<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(codeOf(error))) return undefined;
    throw error;
  }
}
