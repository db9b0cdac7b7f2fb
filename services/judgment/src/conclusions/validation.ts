import { type Answers, type Asked, type Conclusion, type Outcome, refuse, someOf, succeed } from '@landfall/contracts';

/** The one check on answers, for `done` and for `accept`. They come to conclusions together, or not at all. */
export function conclusionsFrom({ met, unmet }: Answers, open: Asked[], by: string, at: Date): Outcome<Conclusion[]> {
  const given = [
    ...met.map((id) => ({ id, verdict: 'met' as const, why: null })),
    ...unmet.map(({ id, why }) => ({ id, verdict: 'unmet' as const, why: why?.trim() ?? '' })),
  ];
  const conclusions = new Map<string, Conclusion>();
  for (const { id, verdict, why } of given) {
    const question = open.find(({ checkpoint }) => checkpoint === id);
    if (!question) {
      const asked =
        open.length > 0
          ? `The questions are ${someOf(
              open.map(({ checkpoint }) => checkpoint),
              40,
            )}.`
          : 'This change raises none.';
      return invalid(`There is no question ${id} to answer. ${asked}`);
    }
    if (why === '') return invalid(`To say that ${id} is unmet, give the reason with --why.`);
    if ((conclusions.get(id)?.verdict ?? verdict) !== verdict) return invalid(`${id} cannot be both met and unmet.`);
    conclusions.set(id, { checkpoint: id, subject: question.subject, verdict, why, by, at: at.toISOString() });
  }
  return succeed([...conclusions.values()]);
}

function invalid(fault: string): Outcome<never> {
  return refuse('invalid_arguments', `${fault} Nothing was recorded.`);
}
