import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { periodOf, type Stretch } from './periods';

const MINUTE = 60_000;
const YEAR = 366 * 1440 * MINUTE;

/** The starts of the tallies that hold this moment, and that the stretches would read. */
function talliesOf(at: number, stretches: Stretch[]): number[] {
  return stretches.flatMap(({ minutes, since, until }) => {
    const starts = at - (at % (minutes * MINUTE));
    return starts >= since.getTime() && starts < until.getTime() ? [starts] : [];
  });
}

it('counts each moment of a period once and in its own step, and none before it', () => {
  const lengths = fc.oneof(
    ...[YEAR / 2000, YEAR / 30, 10 * YEAR].map((max) => fc.integer({ min: MINUTE, max: Math.floor(max) })),
  );
  const holds = fc.property(fc.nat(), lengths, fc.double({ min: 0, max: 1, noNaN: true }), (later, length, share) => {
    const now = Date.UTC(2027, 0) + later;
    const { since, stepMs, steps, coarse, stepwise } = periodOf(now, length);
    for (const at of [since.getTime(), now - Math.floor(share * length), now]) {
      const step = at - (at % stepMs);
      expect(talliesOf(at, coarse)).toHaveLength(1);
      expect(talliesOf(at, stepwise).map((starts) => starts - (starts % stepMs))).toEqual([step]);
      expect(steps.map(Number)).toContain(step);
    }
    expect(talliesOf(since.getTime() - 1, [...coarse, ...stepwise])).toEqual([]);
    expect(steps.length).toBeLessThan(125);
  });
  fc.assert(holds, { seed: 6, numRuns: 300 });
});
