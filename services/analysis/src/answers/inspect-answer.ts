import { MOST_RECORDS, MOST_SEARCHES, search } from '@landfall/contracts';
import { everyField, fieldsIn, inspectCitations, type Inspection, inspectQuotations, textsIn } from '@landfall/reviews';
import { z } from 'zod';
import { schemaFor } from '../plan/answers';
import type { Step } from '../plan/step';
import type { FrozenSource } from '../source/frozen-source';
import { type Case, FITS } from './fits';

/** A verdict on each record of three reports. Some checks grow with the square of a list, or faster. */
const LONGEST_LIST = 3 * MOST_RECORDS;

/** Finds every fault of an answer in a review. A fault of shape hides no other that can still be looked for. */
export async function inspectAnswer(answer: unknown, given: Case, source: FrozenSource): Promise<void> {
  const { inspection, step } = given;
  const shaped = inspection.shape(schemaFor(step), answer);
  if (everyField(answer).some(({ value }) => Array.isArray(value) && value.length > LONGEST_LIST)) {
    inspection.demand('shape', false, 'the answer', `No list may have more than ${LONGEST_LIST} items.`);
    return;
  }
  inspectCitations(inspection, answer, await source.citedIn(answer));
  inspectQuotations(inspection, answer);
  await inspectSearches(inspection, answer, source);
  if (step.role === 'scope') inspectAreas(inspection, answer, source);
  try {
    if (step.role in FITS)
      FITS[step.role as keyof typeof FITS]((shaped ? answer : withEveryList(step, answer)) as never, given);
  } catch (error) {
    if (shaped || !(error instanceof TypeError)) throw error;
  }
}

function withEveryList(step: Step, answer: unknown): object {
  const lists = Object.entries(schemaFor(step).shape).filter(([, field]) => field instanceof z.ZodArray);
  return { ...Object.fromEntries(lists.map(([key]) => [key, []])), ...(answer as object) };
}

function inspectAreas(inspection: Inspection, answer: unknown, source: FrozenSource): void {
  for (const { at, text: path } of textsIn(answer, ['path'])) {
    inspection.demand('references', source.under(path).length > 0, at, `The source has nothing at ${path}.`);
  }
}

async function inspectSearches(inspection: Inspection, answer: unknown, source: FrozenSource): Promise<void> {
  for (const { at, value } of fieldsIn(answer, ['searched']).slice(0, MOST_RECORDS * MOST_SEARCHES)) {
    const parsed = search.safeParse(value);
    const fault = parsed.success ? await source.faultOfSearch(parsed.data) : undefined;
    inspection.demand('records', fault === undefined, at, fault ?? '');
  }
}
