import type { InboxItem, Input } from '@landfall/contracts';

/** One decision, as it was shown. Another commit, receipt or question is another slip. */
export interface Slip {
  key: string;
  item: InboxItem;
  /** `replaced` has a successor that waits. `gone` was settled in some way that this page did not see. */
  state: 'waiting' | 'replaced' | 'gone' | 'approved' | 'rejected';
}

function keyOf({ effort, commit, submitted_at, kind, composition, checkpoints }: InboxItem): string {
  return JSON.stringify([effort, commit, submitted_at, kind, composition, checkpoints]);
}

/** Brings the slips up to date. None moves, goes or comes to mean something else, and new ones join at the end. */
export function restock(slips: Slip[], waiting: InboxItem[]): Slip[] {
  const fresh = new Map(waiting.map((item) => [keyOf(item), item]));
  const efforts = new Set(waiting.map(({ effort }) => effort));
  const kept = slips.map((slip): Slip => {
    const item = fresh.get(slip.key);
    fresh.delete(slip.key);
    if (slip.state === 'approved' || slip.state === 'rejected') return slip;
    return item
      ? { ...slip, item, state: 'waiting' }
      : { ...slip, state: efforts.has(slip.item.effort) ? 'replaced' : 'gone' };
  });
  return [...kept, ...[...fresh].map(([key, item]): Slip => ({ key, item, state: 'waiting' }))];
}

export function isWaiting({ state }: Slip): boolean {
  return state === 'waiting';
}

export function approvalOf({ item }: Slip): Input<'approve'>['approvals'][number] {
  const { effort, commit, checkpoints, composition } = item;
  return { effort, commit, variances: checkpoints.map(({ id }) => id), composition: composition ?? undefined };
}
