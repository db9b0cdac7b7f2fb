import type { Citation } from '@landfall/contracts';
import type { ReviewSet } from '@landfall/reviews';
import { type Chapter, chaptersOf } from './chapters';
import type { Verdict } from './glossary';
import { type Passage, passagesOf } from './passages';

export interface CitedFile {
  path: string;
  /** Names its page. */
  number: number;
  lines: string[];
  /** `by` is a record or an entry. With `fault`, it is the record in which a judge found one. */
  citations: (Citation & { by: string; fault?: boolean })[];
}

/** A set, with the cross-references that its pages share. */
export interface Review extends ReviewSet {
  chapters: Chapter[];
  passages: Passage[];
  verdicts: Map<string, Verdict>;
  /** The resolver's answers, kept since each walks the whole reconciliation. */
  standIns: Map<string, string[]>;
  citedFiles: Map<string, CitedFile>;
}

export function reviewOf(set: ReviewSet): Review {
  return {
    ...set,
    chapters: chaptersOf(set),
    passages: passagesOf(set),
    verdicts: new Map(set.members['record-verification'].verdicts.map((verdict) => [verdict.record, verdict])),
    standIns: new Map(set.resolver.records.map(({ record: { id } }) => [id, set.resolver.currentFor(id)])),
    citedFiles: citedFilesOf(set),
  };
}

export function passagesCiting({ passages }: Review, id: string): Passage[] {
  return passages.filter(({ cites }) => cites.includes(id));
}

function citedFilesOf({ source, members, resolver }: ReviewSet): Map<string, CitedFile> {
  const files = new Map<string, CitedFile>(
    [...source].map(([path, lines], index) => [path, { path, number: index + 1, lines, citations: [] }]),
  );
  const note = (citations: Citation[] = [], by: string, fault?: boolean): void => {
    for (const citation of citations) files.get(citation.path)?.citations.push({ ...citation, by, fault });
  };
  for (const { record } of resolver.records) note(record.citations, record.id);
  for (const entry of members.reconciliation.entries) note(entry.citations, entry.id);
  for (const fault of members['synthesis-verification'].record_faults) note(fault.citations, fault.record, true);
  return files;
}
