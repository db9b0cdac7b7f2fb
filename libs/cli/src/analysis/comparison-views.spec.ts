import { expect, it } from '@jest/globals';
import type { Comparison } from '@landfall/contracts';
import { comparisonCsv, comparisonLines } from './comparison-views';

function comparing(text: string): Comparison {
  const review = { repository: 'shop', commit: 'c'.repeat(40), method: 'codebase', title: 'A shop', limits: [] };
  const marks = [{ kind: 'superseded', by: 'REC-1', text: 'Wrong.' }];
  const cites = [{ id: 'ARC-2', title: 'In memory', status: 'wired', marks, current: ['DAT-1'] }];
  return {
    reviews: ['a', 'b'].map((digit) => ({ ...review, review: digit.repeat(64) })),
    axes: [{ axis: 'storage', question: 'Where?', differs: false, values: [{ value: 'files', text, cites }, null] }],
    notices: [],
  };
}

it('shows the marks on a record wherever it is cited', () => {
  const cite = 'ARC-2 In memory [wired, superseded by DAT-1 (REC-1)]';

  expect(comparisonLines(comparing('On disk.')).join('\n')).toContain(cite);
  expect(comparisonCsv(comparing('On "disk", whole.')).split('\n')[1]).toBe(
    `"storage","Where?","no","files","On ""disk"", whole.","${cite}",,,`,
  );
});

it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r\n =1', '\u001b[0m=1', '\u202e=1'])(
  'keeps %j from being a formula',
  (text) => {
    expect(comparisonCsv(comparing(text))).toMatch(/,"files","'[=+@-]/);
  },
);
