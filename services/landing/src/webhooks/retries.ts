const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 3_600_000;

/** The bound is on age and not on attempts, so that the backlog of a receiver that hangs is bounded too. */
export const TRIED_FOR_MS = 24 * 3_600_000;
export const KEPT_FOR_MS = 7 * TRIED_FOR_MS;

/** Up to a fifth shorter by chance, so that what failed together is not retried together. */
export function pauseAfter(attempts: number, chance = Math.random()): number {
  return Math.round(Math.min(FIRST_PAUSE_MS * 3 ** (attempts - 1), LONGEST_PAUSE_MS) * (1 - chance / 5));
}
