export interface Stretch {
  /** A place is after `after`, which is green, and no further than `upTo`. */
  after: number;
  upTo: number;
  /** The most submissions that one probe may vouch for. */
  reach: number;
  taken: number[];
  chanceGreen: (place: number) => number;
  barred?: (place: number) => boolean;
}

/** A runner is not worth spending for less than this fraction of a landing. */
const LEAST_GAIN = 0.02;

/**
 * The place where one more probe is expected to land the most. It lands those between it and the probe before, and
 * only matters when it is green and the probe after it is not. So probes spread out when reds are rare, and with
 * runners to spare they fill in.
 */
export function bestPlace({ after, upTo, reach, taken, chanceGreen, barred }: Stretch): number | undefined {
  const fences = [after, ...taken.filter((place) => place > after && place <= upTo).toSorted((a, b) => a - b)];
  let best: { place?: number; gain: number } = { gain: 0 };
  for (const [index, before] of fences.entries()) {
    const next = fences[index + 1];
    const last = Math.min(next === undefined ? upTo : next - 1, before + reach);
    for (let place = before + 1; place <= last; place++) {
      if (barred?.(place)) continue;
      const gain = (place - before) * (chanceGreen(place) - (next === undefined ? 0 : chanceGreen(next)));
      // The first probe is always worth it, or a line with a high failure rate would stand still.
      if (gain > best.gain && (gain >= LEAST_GAIN || fences.length === 1)) best = { place, gain };
    }
  }
  return best.place;
}

/** Up to `parts - 1` places that cut the stretch between two places evenly. */
export function evenCuts(low: number, high: number, parts: number): number[] {
  const cuts = Array.from({ length: parts - 1 }, (_, index) => low + Math.round(((index + 1) * (high - low)) / parts));
  return [...new Set(cuts)].filter((cut) => cut > low && cut < high);
}
