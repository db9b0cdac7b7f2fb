import { stringify } from 'csv-stringify/sync';
import { passagesCiting, type Review } from '../review';
import { revealed } from '../wording';

export function recordsCsv(review: Review): string {
  const { resolver, verdicts } = review;
  const rows = resolver.records.map(({ record, analyst, marks }) => ({
    id: record.id,
    analyst,
    kind: record.kind,
    status: record.status,
    fault: record.fault ? 'yes' : '',
    verdict: verdicts.get(record.id)?.verdict ?? '',
    marks: marks.map(({ kind, by }) => (by ? `${kind} (${by})` : kind)).join(', '),
    in_its_place: resolver.currentFor(record.id).join(', '),
    title: record.title,
    statement: record.statement,
    citations: record.citations.map(({ path, from, to }) => `${path}:${from}-${to}`).join(', '),
    searched: (record.searched ?? [])
      .map(({ pattern, under, except }) =>
        [pattern, under && `in ${under}`, except && `except ${except}`].filter(Boolean).join(' '),
      )
      .join(', '),
    cited_by: passagesCiting(review, record.id)
      .map(({ place }) => place)
      .join(', '),
  }));
  return stringify(rows, {
    header: true,
    bom: true,
    quoted: true,
    record_delimiter: 'windows',
    escape_formulas: true,
    // A spreadsheet may trim a cell before it looks for a formula.
    cast: { string: (text) => revealed(text).trim() },
  });
}
