import type { Comparison } from '@landfall/contracts';
import { shortId } from '@landfall/contracts/plain';
import { stringify } from 'csv-stringify/sync';
import { indented, noticeLines, paint, table } from '../terminal/style';
import { plainLine } from '../terminal/text';

type Axis = Comparison['axes'][number];
type Cited = NonNullable<Axis['values'][number]>['cites'][number];

const NOT_ASKED = 'not asked';

export function comparisonLines({ reviews, axes, notices }: Comparison): string[] {
  const letters = reviews.map((_, index) => letterOf(index));
  const limits = reviews.flatMap((each, index) => each.limits.map((text) => `${letterOf(index)}'s judge: ${text}`));
  return [
    ...table(
      reviews.map((each, index) => [letterOf(index), nameOf(each), shortId(each.commit), each.method, each.title]),
      ['', 'REVIEW', 'COMMIT', 'METHOD', 'TITLE'],
    ),
    '',
    ...table(
      axes.map(({ axis, values, differs }) => [
        axis,
        ...values.map((each) => each?.value ?? paint.dim(NOT_ASKED)),
        differs ? paint.yellow('differs') : '',
      ]),
      ['AXIS', ...letters],
    ),
    ...axes.flatMap(axisLines),
    ...(limits.length + notices.length > 0 ? [''] : []),
    ...noticeLines([...limits, ...notices].map(plainLine)),
  ];
}

/** One row for each axis, and three columns for each review. */
export function comparisonCsv({ reviews, axes }: Comparison): string {
  const heading = reviews.map(nameOf).flatMap((name) => [`${name} value`, `${name} text`, `${name} cites`]);
  const rows = axes.map(({ axis, question, differs, values }) => [
    axis,
    question,
    differs ? 'yes' : 'no',
    ...values.flatMap((each) => (each ? [each.value, each.text, each.cites.map(citedLine).join('; ')] : ['', '', ''])),
  ]);
  // Cleaning comes first, since it can bring a formula to the start of a cell.
  const cells = [['axis', 'question', 'differs', ...heading], ...rows].map((row) => row.map(plainLine));
  return stringify(cells, { escape_formulas: true, quoted: true });
}

function axisLines({ axis, question, values }: Axis): string[] {
  const lines = values.flatMap((each, index) =>
    each
      ? [
          `${letterOf(index)}  ${paint.bold(plainLine(each.value))}: ${plainLine(each.text)}`,
          ...each.cites.map((cited) => paint.dim(`     ${plainLine(citedLine(cited))}`)),
        ]
      : [],
  );
  return ['', `${paint.bold(plainLine(axis))}  ${plainLine(question)}`, ...indented(lines)];
}

function citedLine({ id, title, status, marks, current }: Cited): string {
  const notes = marks.map(({ kind, by }) => {
    const mark = kind === 'superseded' ? `superseded by ${current.join(' and ')}` : kind;
    return by ? `${mark} (${by})` : mark;
  });
  return status === null ? `${id} ${title}` : `${id} ${title} [${[status, ...notes].join(', ')}]`;
}

function nameOf({ repository, review }: Comparison['reviews'][number]): string {
  return `${repository}@${shortId(review)}`;
}

function letterOf(index: number): string {
  return String.fromCharCode('A'.charCodeAt(0) + index);
}
