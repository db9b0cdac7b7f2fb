import type { Landed, Outcome } from '@landfall/contracts';
import { currentTrace, type Database, traced } from '@landfall/platform';
import { addToTotals, measuresOfEnding } from '../metrics/totals';
import { tallyEndings } from '../oversight/tallies';
import type { Submission } from './submission.entity';

export interface Ended extends Pick<Submission, 'id' | 'submittedAt' | 'trace'> {
  outcome: Outcome<Landed>;
}

/** Counts submissions that landed or were returned. Each one's time in the line is a span, linked to the push in hand. */
export async function measureEndings(transaction: Database, repository: string, endings: Ended[]): Promise<void> {
  const measures = endings.flatMap(({ submittedAt, outcome }) => measuresOfEnding(submittedAt, outcome));
  await tallyEndings(
    transaction,
    endings.map(({ id }) => id),
  );
  await addToTotals(transaction, repository, measures);
  for (const { id, submittedAt: since, trace, outcome } of endings) {
    if (!trace) continue;
    const commit = (outcome.ok ? outcome.data.commit : null) ?? undefined;
    const attributes = { 'landfall.repository': repository, 'landfall.submission': id, 'landfall.commit': commit };
    await traced('line', { of: [currentTrace(), trace], since, attributes }, () => Promise.resolve(outcome));
  }
}
