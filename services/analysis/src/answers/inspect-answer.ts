import { search } from '@landfall/contracts';
import { fieldsIn, inspectCitations, type Inspection, inspectQuotations, textsIn } from '@landfall/reviews';
import { schemaFor } from '../plan/answers';
import { isJudge } from '../plan/step';
import type { FrozenSource } from '../source/frozen-source';
import { type Case, FITS } from './fits';

/** Finds every fault of an answer in a review. A fault of shape hides no other that can still be looked for. */
export async function inspectAnswer(answer: unknown, given: Case, source: FrozenSource): Promise<void> {
  const { inspection, step } = given;
  const shaped = inspection.shape(schemaFor(step), answer);
  inspectCitations(inspection, answer, await source.citedIn(answer));
  // A judge may well quote the record that it objects to.
  if (!isJudge(step)) inspectQuotations(inspection, answer);
  await inspectSearches(inspection, answer, source);
  if (step.role === 'scope') inspectAreas(inspection, answer, source);
  try {
    if (step.role in FITS) FITS[step.role as keyof typeof FITS](answer as never, given);
  } catch (error) {
    if (shaped || !(error instanceof TypeError)) throw error;
  }
}

function inspectAreas(inspection: Inspection, answer: unknown, source: FrozenSource): void {
  for (const { at, text: path } of textsIn(answer, ['path'])) {
    inspection.demand('references', source.under(path).length > 0, at, `The source has nothing at ${path}.`);
  }
}

async function inspectSearches(inspection: Inspection, answer: unknown, source: FrozenSource): Promise<void> {
  for (const { at, value } of fieldsIn(answer, ['searched'])) {
    const parsed = search.safeParse(value);
    const fault = parsed.success ? await source.faultOfSearch(parsed.data) : undefined;
    inspection.demand('records', fault === undefined, at, fault ?? '');
  }
}
