import type { Citation, Entry, Limit, Search } from '@landfall/contracts';
import { type CitedSource, cut, recordsOf, type ResolvedRecord } from '@landfall/reviews';
import { numbered } from '../source/text-page';

/** What to set beside a record. Without it, a citation is only a place, and a search only a pattern. */
export interface Beside {
  source?: CitedSource;
  found?: (search: Search) => string[];
}

/** A worker's text on one line, so that it can never pass for a heading or for source. */
export function inline(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function citationLines(citations: Citation[] = [], { source }: Beside = {}): string[] {
  return citations.flatMap((cited) => [
    `Cites ${inline(cited.path)}, lines ${cited.from} to ${cited.to}`,
    ...(source ? cut(source, cited).map((line, index) => numbered(line, cited.from + index)) : []),
  ]);
}

export function recordLines({ record, marks }: ResolvedRecord, beside: Beside = {}, prefix = ''): string[] {
  const { id, kind, status, fault, title, statement, citations, searched = [] } = record;
  return [
    `## ${prefix}${id} (${kind}, ${status}${fault ? ', a fault' : ''}): ${inline(title)}`,
    `Says: ${inline(statement)}`,
    ...marks
      .filter((mark) => mark.kind !== 'withdrawn')
      .map(({ kind, by, text }) => `Marked ${kind}${by ? ` (${prefix}${by})` : ''}: ${inline(text)}`),
    ...searched.flatMap((search) => [
      `Searched ${inline(search.under ?? 'everything')}${search.except ? `, except ${inline(search.except)},` : ''} for: ${search.pattern}`,
      ...(beside.found?.(search) ?? []),
    ]),
    ...citationLines(citations, beside),
    '',
  ];
}

export function entryLines(entry: Entry, beside?: Beside, prefix = ''): string[] {
  const named = (ids: string[]): string => ids.map((id) => prefix + id).join(', ');
  const heading =
    entry.kind === 'conflict'
      ? `unresolved conflict of ${named(entry.records)}`
      : `${named(recordsOf(entry))} is ${entry.kind}`;
  return [
    `## ${prefix}${entry.id}: ${heading}${entry.kind === 'superseded' ? ` by ${named(entry.by)}` : ''}`,
    `Says: ${inline(entry.text)}`,
    ...citationLines(entry.citations, beside),
    '',
  ];
}

export function limitLines({ id, text, records }: Limit, prefix = ''): string[] {
  return [
    `## ${prefix}${id}${records.length > 0 ? `, on ${records.map((each) => prefix + each).join(', ')}` : ''}`,
    `Says: ${inline(text)}`,
    '',
  ];
}
