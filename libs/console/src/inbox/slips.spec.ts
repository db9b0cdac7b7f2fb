import { expect, it } from '@jest/globals';
import type { InboxItem } from '@landfall/contracts';
import fc from 'fast-check';
import { approvalOf, restock, type Slip } from './slips';

function item(effort: string, more: Partial<InboxItem> = {}): InboxItem {
  const facts = { agent: 'agent', commit: 'a'.repeat(40), submitted_at: '2027-01-01T00:00:00.000Z', command: '' };
  return {
    ...facts,
    effort,
    kind: 'approval',
    paths: [],
    checkpoints: [],
    composition: null,
    turn_until: null,
    ...more,
  };
}

const unmet = (why: string) => ({ kind: 'variance' as const, checkpoints: [{ id: 'plan', question: 'True?', why }] });

it.each([
  ['commit', { commit: 'b'.repeat(40) }],
  ['receipt', { composition: 'second' }],
  ['reason', unmet('Another.')],
])('puts a decision with another %s at the end, and leaves the old one as it was shown', (_, change) => {
  const shown = item('a', { ...unmet('One.'), composition: 'first' });
  const slips = restock(restock([], [shown, item('b')]), [{ ...shown, ...change }, item('b')]);

  expect(slips.map(({ item, state }) => `${item.effort} ${state}`)).toEqual(['a replaced', 'b waiting', 'a waiting']);
  expect(slips[0]?.item).toEqual(shown);
});

it('takes back a slip that one reading missed, but not one that was decided here', () => {
  const [missed, decided] = restock(restock([], [item('a'), item('b')]), []) as [Slip, Slip];
  expect(missed.state).toBe('gone');

  const slips = restock([missed, { ...decided, state: 'approved' }], [item('a'), item('b')]);

  expect(slips.map(({ state }) => state)).toEqual(['waiting', 'approved']);
});

it('never changes what the slip in any place would approve', () => {
  const anyItem = fc
    .tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom('1', '2'), fc.constantFrom(null, 'r1', 'r2'))
    .map(([effort, digit, composition]) => item(effort, { commit: digit.repeat(40), composition }));
  const readings = fc.array(fc.uniqueArray(anyItem, { selector: ({ effort }) => effort }));
  const holds = fc.property(readings, (all) => {
    all.reduce<Slip[]>((before, waiting) => {
      const after = restock(before, waiting);
      expect(after.slice(0, before.length).map(approvalOf)).toEqual(before.map(approvalOf));
      expect(after.filter(({ state }) => state === 'waiting')).toHaveLength(waiting.length);
      return after;
    }, []);
  });
  fc.assert(holds, { seed: 6, numRuns: 50 });
});
