import type { Entry } from '../journal/entry';

type Claim = Pick<Entry, 'arrival' | 'wantsSlot' | 'slot'>;

export interface Turn {
  slot: number | null;
  /** Null unless it waits. */
  ahead: number | null;
}

/** Only the earliest of those who wait may take a slot, and it takes the lowest that is free. */
export function turnOf(own: Claim, others: Claim[], slots: number): Turn {
  if (!own.wantsSlot || own.slot !== null) return { slot: own.slot, ahead: null };
  const taken = new Set(others.flatMap(({ slot }) => slot ?? []));
  const ahead = others.filter(({ slot, arrival }) => slot === null && arrival < own.arrival).length;
  if (ahead > 0 || taken.size >= slots) return { slot: null, ahead };
  let slot = 1;
  while (taken.has(slot)) slot++;
  return { slot, ahead: null };
}
