import type { ChangedFile, FileEntry, LandingRef } from '@landfall/contracts';

/** One of the trunk's recent commits, and what it changed. */
export interface Recent extends LandingRef {
  changes: Map<string, ChangedFile>;
}

/**
 * The landing by another effort that `change` would take back: the path returns to what it was at some time before
 * that landing changed it. `recent` is newest first.
 */
export function undoneBy(change: ChangedFile, effort: string, recent: Recent[]): LandingRef | undefined {
  let lost: Recent | undefined;
  for (const tip of recent) {
    const earlier = tip.changes.get(change.path);
    if (!earlier) continue;
    if (tip.effort !== null && tip.effort !== effort) lost = tip;
    if (isSame(earlier.before, change.after)) return lost && { effort: lost.effort, commit: lost.commit };
  }
  return undefined;
}

function isSame(one: FileEntry | undefined, other: FileEntry | undefined): boolean {
  return one?.id === other?.id && one?.mode === other?.mode;
}
