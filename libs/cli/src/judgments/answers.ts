import type { Answers } from '@landfall/contracts';
import { type Outcome, refuse, succeed } from '@landfall/contracts/plain';

export interface AnswerOptions {
  met?: string[];
  unmet?: string[];
  why?: string[];
}

/** Reasons go with the unmet checkpoints in order, and a single reason serves for them all. */
export function answersIn({ met = [], unmet = [], why = [] }: AnswerOptions): Outcome<Answers> {
  if (why.length > unmet.length || (why.length > 1 && why.length < unmet.length)) {
    return refuse('invalid_arguments', 'Give one --why for each --unmet. Nothing was recorded.');
  }
  return succeed({ met, unmet: unmet.map((id, index) => ({ id, why: why[index] ?? why[0] })) });
}
