import { expect, test } from '@jest/globals';
import { MOST_TIMES_PASSED, type Placed, promotionOf } from './promotion';

const row = (effort: string, facts: Partial<Placed> = {}): Placed => ({
  ...{ effort, state: 'queued', landing: null, turnUntil: null, turnLeftMs: null, timesPassed: 0 },
  ...facts,
});

test.each<Partial<Placed>>([
  { state: 'publishing' },
  { state: 'awaiting_judgment', turnUntil: new Date(0) },
  { turnLeftMs: 0 },
  { timesPassed: MOST_TIMES_PASSED },
])('passes neither a submission with %j nor those ahead of it', (facts) => {
  const { passed, behind } = promotionOf(row('urgent'), [row('a'), row('b', facts), row('c'), row('d')]);

  expect([passed.map(({ effort }) => effort), behind?.effort]).toEqual([['c', 'd'], 'b']);
});

test('leaves a submission that has a turn where it was composed', () => {
  expect(promotionOf(row('judged', { turnUntil: new Date(0) }), [row('a')]).passed).toEqual([]);
});
