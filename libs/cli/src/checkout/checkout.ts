import { count, type Outcome, type Refusal, refuse, step, succeed } from '@landfall/contracts/plain';
import type { Git, GitExit } from '@landfall/git';

export interface Checkout {
  /** Null before the first commit. */
  head: string | null;
  /** Null on a detached HEAD. */
  branch: string | null;
  /** Every path that differs from HEAD or is untracked, from the root of the checkout. */
  changes: string[];
}

// Each flag overrides a setting that would hide a change, or spend time on what is not needed.
const STATUS = [
  ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'],
  ...['--untracked-files=all', '--ignore-submodules=none'],
];

const NO_COMMIT = '0'.repeat(40);

/** How many fields come before the path, in each kind of entry: changed, unmerged and untracked. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 };

/** This takes no lock, so it cannot fail the author's own `git commit`. */
export async function readCheckout(git: Git): Promise<Outcome<Checkout>> {
  const exit = await git.attempt(STATUS, { env: { GIT_OPTIONAL_LOCKS: '0' } });
  if (exit.code !== 0) return noCheckout(exit);
  const entries = exit.stdout.toString().split('\0');
  const header = (name: string, none: string): string | null => {
    const value = entries.find((entry) => entry.startsWith(`# branch.${name} `))?.split(' ')[2];
    return value === undefined || value === none ? null : value;
  };
  const changes = entries.flatMap((entry) => {
    const skipped = FIELDS_BEFORE_PATH[entry.charAt(0)];
    return skipped ? [entry.split(' ').slice(skipped).join(' ')] : [];
  });
  return succeed({ head: header('oid', '(initial)'), branch: header('head', '(detached)'), changes });
}

/** The checkout as a running gate needs it.  */
export async function rereadCheckout(git: Git): Promise<Outcome<{ head: string; clean: boolean }>> {
  const read = await readCheckout(git);
  return read.ok ? succeed({ head: read.data.head ?? NO_COMMIT, clean: read.data.changes.length === 0 }) : read;
}

export function noCheckout({ stderr }: GitExit): Refusal {
  const cause = stderr.trim().replace(/^fatal: /, '');
  return refuse('not_found', `Git cannot read a checkout here, so nothing was done: ${cause}`, [
    step(['status'], 'from inside a clone of your repository'),
  ]);
}

export function dirtyTree(paths: string[], verb: string): Refusal {
  const message = `This checkout has ${count(paths.length, 'uncommitted change')}, so nothing was done.`;
  return refuse('dirty_tree', message, [step([verb], 'once each is committed, ignored or removed')], { paths });
}
