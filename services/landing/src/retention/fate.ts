import type { Chain } from '../line/chain';
import type { Entry } from '../line/submission.entity';

/**
 * `current`: the trunk will become the commit that it was composed on, and it can be next.
 * `displaced`: the trunk will become that commit, but later work is composed there now.
 * `stale`: the trunk can no longer become that commit.
 */
export type Fate = 'current' | 'displaced' | 'stale';

/** `taken` is for when another answer has just been given the place at the end of the chain. */
export function fateOf(entry: Entry, expected: string, { trunk, links }: Chain, taken: boolean): Fate {
  if (links.some((link) => link.entry.id === entry.id)) return 'current';
  const at = [trunk, ...links].findIndex(({ definition }) => definition.commit === expected);
  if (at < 0) return 'stale';
  return at === links.length && !taken ? 'current' : 'displaced';
}
