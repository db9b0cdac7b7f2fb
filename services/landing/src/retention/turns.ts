import type { Entry } from '../line/submission.entity';

const REST_GROWS_BY = 4;
/** Four to this power is already longer than any effort lives. */
const MOST_LAPSES_COUNTED = 10;

/**
 * A first stop holds no place, so that nobody waits on an agent that may have gone. On a busy trunk that alone would
 * starve judged work, and so a submission that has gone stale keeps its place the next time, for one window.
 */
export function earnsTurn({ turnDue, restsUntil }: Entry, windowMs: number, now: Date): boolean {
  return turnDue && windowMs > 0 && (restsUntil === null || restsUntil <= now);
}

/** An answer that has arrived is in time, however long the line takes to look at it. */
export function hasLapsed({ state, turnUntil, request }: Entry, now: Date): boolean {
  return state !== 'queued' && turnUntil !== null && turnUntil <= now && request === null;
}

export function restAfter(lapses: number, windowMs: number, now: Date): Date {
  return new Date(now.getTime() + windowMs * REST_GROWS_BY ** Math.min(lapses, MOST_LAPSES_COUNTED));
}
