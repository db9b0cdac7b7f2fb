import { execFileSync } from 'node:child_process';
import type { JournalEntry } from '@landfall/contracts';
import { dataOf, type Fleet, until } from '../fleet';

/** Tables for `landfall.toml`. */
export function scripts(commands: Record<string, string>): string {
  return Object.entries(commands)
    .map(([name, run]) => `[scripts.${name}]\nrun = ${JSON.stringify(run)}\n`)
    .join('');
}

/** Waits until the journal has an entry like this. */
export function journaled({ api, repository }: Fleet, like: Partial<JournalEntry>): Promise<JournalEntry> {
  const fits = (entry: JournalEntry) =>
    Object.entries(like).every(([key, value]) => entry[key as keyof JournalEntry] === value);
  return until(async () => dataOf(await api.call('progress', { repository })).operations.find(fits));
}

/** Waits for a command to write a process id to the stage. */
export function pidIn({ stage }: Fleet, flag: string): Promise<number> {
  return until(() => stage.has(flag) && Number(stage.read(flag)));
}

/** Where nothing reaps orphans, one that has ended stays listed as a zombie. */
export function isAlive(pid: number): boolean {
  return new RegExp(`^ *${pid} +[^Z ]`, 'm').test(execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'stat=']).toString());
}
