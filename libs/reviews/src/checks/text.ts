import { type Citation, LONGEST_CITATION_LINES } from '@landfall/contracts';
import { type CitedSource, citationsIn, cut } from '../source';
import { everyField } from './fields';
import type { Inspection } from './inspection';

/** A name or a short message may stand in quotation marks. This many words are a passage. */
const PASSAGE_WORDS = 6;
const QUOTED = /"[^"]*"|“[^“”]*”|`[^`]*`/g;

const NOT_PROSE = ['words', 'path', 'pattern', 'under', 'except'];
/** These stay within a round, where a judge may well quote what it objects to. */
const UNPUBLISHED = /^(blockers|answers|close|lifted)\[/;

export function inspectCitations(inspection: Inspection, value: unknown, source: CitedSource): void {
  for (const { at, cited } of citationsIn(value)) {
    const problem = faultOf(cited, source);
    inspection.demand('citations', problem === undefined, at, problem ?? '');
  }
}

/** A typed quotation may differ from the source, and a reader could not tell. */
export function inspectQuotations(inspection: Inspection, value: unknown): void {
  for (const { at, key, value: text } of everyField(value)) {
    if (typeof text !== 'string' || NOT_PROSE.includes(key) || UNPUBLISHED.test(at) || !/\s/.test(text)) continue;
    const passage = text.match(QUOTED)?.some((quoted) => quoted.split(/\s+/).length >= PASSAGE_WORDS);
    const problem = `It quotes ${PASSAGE_WORDS} words or more, or holds a block of code. Say it in your own words, and cite the lines.`;
    inspection.demand('quotations', !passage && !text.includes('```'), at, problem);
  }
}

function faultOf(cited: Citation, source: CitedSource): string | undefined {
  const { path, from, to, words } = cited;
  const lines = source.get(path);
  if (!lines) return `${path} is not a readable file of the source. Give the path as the listing does.`;
  if (from > to) return 'The range ends before it begins.';
  if (to > lines.length) return `${path} has only ${lines.length} lines.`;
  if (to - from >= LONGEST_CITATION_LINES)
    return `A citation may span ${LONGEST_CITATION_LINES} lines. Narrow it, or split it.`;
  const wanted = spaced(words);
  if (spaced(cut(source, cited).join(' ')).includes(wanted)) return undefined;
  const elsewhere = lines.flatMap((line, index) => (spaced(line).includes(wanted) ? [index + 1] : [])).slice(0, 5);
  const hint = elsewhere.length > 0 ? `They are on line ${elsewhere.join(', ')}.` : 'No line of that file holds them.';
  return `The words are not in lines ${from} to ${to} of ${path}. ${hint}`;
}

function spaced(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
