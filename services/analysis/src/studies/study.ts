import { type AnalysisStatus, reviewPath, type Study } from '@landfall/contracts';
import { faultOfCite, type Inspection, JUDGMENTS, type Resolved, type ReviewSet, textsIn } from '@landfall/reviews';
import { entryLines, inline, limitLines, recordLines } from '../briefs/evidence-text';
import type { Input } from '../briefs/inputs';
import { profileLines, synthesisLines } from '../briefs/member-text';

type Cited = NonNullable<AnalysisStatus['study']>['cited'];

/** The reviews of a study, by the letters under which it cites them. */
export type Lettered = Map<string, ReviewSet>;

export function lettered(sets: ReviewSet[]): Lettered {
  return new Map(sets.map((set, index) => [String.fromCharCode('A'.charCodeAt(0) + index), set]));
}

export function studyInputs(question: string | null, sets: Lettered): Input[] {
  const asked =
    question === null ? [] : [{ name: 'question', about: 'What the study is to answer', lines: [inline(question)] }];
  return [
    ...asked,
    ...[...sets].map(([letter, set]) => ({
      name: `review-${letter}`,
      about: `The synthesis, profile and limits of review ${letter}`,
      lines: accountLines(`${letter}:`, set),
    })),
    ...[...sets].map(([letter, { resolver }]) => ({
      name: `records-${letter}`,
      about: `The records of review ${letter}, each with what later members say of it`,
      lines: resolver.records.flatMap((record) => recordLines(record, {}, `${letter}:`)),
    })),
  ];
}

function accountLines(prefix: string, { overview: { identity }, members }: ReviewSet): string[] {
  return [
    `# ${identity.repository} at ${identity.commit}, by the method ${identity.method.name}${identity.since ? `, since ${identity.since}` : ''}`,
    ...synthesisLines(members.synthesis, prefix),
    ...['', '# Profile', ...profileLines(members.profile, prefix)],
    ...[
      '# Amendments and conflicts',
      ...members.reconciliation.entries.flatMap((entry) => entryLines(entry, {}, prefix)),
    ],
    ...[
      "# The judges' limits",
      ...JUDGMENTS.flatMap((judgment) => members[judgment].limits.flatMap((limit) => limitLines(limit, prefix))),
    ],
  ];
}

export function inspectStudyCites(inspection: Inspection, answer: unknown, sets: Lettered): void {
  for (const { at, text: cite } of textsIn(answer, ['cites'])) {
    const [letter = '', id = ''] = cite.split(':');
    const resolver = sets.get(letter)?.resolver;
    const isLimit = resolver?.resolve(id)?.kind === 'limit';
    const problem = resolver
      ? isLimit
        ? undefined
        : faultOfCite(id, resolver)
      : `The reviews are ${[...sets.keys()].join(', ')}.`;
    inspection.demand('references', problem === undefined, at, problem ?? '');
  }
}

/** Each thing that a study cites, with the marks that a reader must see beside it. */
export function citedIn({ points }: Study, sets: Lettered): Cited {
  return [...new Set(points.flatMap(({ cites }) => cites))].flatMap((cite) => {
    const [letter = '', id = ''] = cite.split(':');
    const set = sets.get(letter);
    const resolved = set?.resolver.resolve(id);
    if (!set || !resolved) return [];
    const marks = resolved.kind === 'record' ? [...new Set(resolved.marks.map(({ kind }) => kind))] : [];
    return [{ cite, title: titleOf(resolved), marks, url: reviewPath(set.overview.identity.repository, set.id) }];
  });
}

function titleOf(resolved: Resolved): string {
  if (resolved.kind === 'record') return resolved.record.title;
  return (resolved.kind === 'entry' ? resolved.entry : resolved.limit).text.slice(0, 120).toWellFormed();
}
