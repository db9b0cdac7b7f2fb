const MINUTE_MS = 60_000;
/** In minutes: what one tally covers, and what one point of a series may. */
const GRAINS = [1, 60, 1440];
const STEPS = [1, 5, 15, 60, 180, 360, 1440, 10_080, 43_200];
const MOST_STEPS = 60;

/** The tallies of one grain that start from `since` and before `until`. */
export interface Stretch {
  minutes: number;
  since: Date;
  until: Date;
}

export interface Period {
  since: Date;
  stepMs: number;
  /** The start of each step. The first may be before `since`. */
  steps: Date[];
  /** Each covers the period exactly once: with as few tallies as can, and with none that straddles two steps. */
  coarse: Stretch[];
  stepwise: Stretch[];
}

export function periodOf(now: number, lengthMs: number): Period {
  const since = Math.floor((now - lengthMs) / MINUTE_MS) * MINUTE_MS;
  const step = STEPS.find((minutes) => lengthMs <= MOST_STEPS * minutes * MINUTE_MS) ?? Math.max(...STEPS);
  const stepMs = step * MINUTE_MS;
  const first = Math.floor(since / stepMs);
  const steps = Array.from(
    { length: Math.floor(now / stepMs) - first + 1 },
    (_, at) => new Date((first + at) * stepMs),
  );
  const fine = GRAINS.filter((minutes) => minutes <= step);
  return {
    since: new Date(since),
    stepMs,
    steps,
    coarse: cover(since, now, GRAINS),
    stepwise: cover(since, now, fine),
  };
}

/** Minutes up to the first whole hour, hours up to the first whole day, and days from there. */
function cover(since: number, now: number, grains: number[]): Stretch[] {
  const firstWhole = (minutes: number): Date => new Date(Math.ceil(since / minutes / MINUTE_MS) * minutes * MINUTE_MS);
  return grains.map((minutes, at) => {
    const coarser = grains[at + 1];
    return { minutes, since: firstWhole(minutes), until: coarser ? firstWhole(coarser) : new Date(now + 1) };
  });
}
