import type { Checklist } from '@landfall/contracts';
import { mustBeCited } from '@landfall/reviews';
import type { History } from './history';
import { isJudge, loopOf, type Step } from './step';

/** What a worker is told to deal with, and what its answer is then held to. */
export function checklistFor(step: Step, history: History): Checklist {
  const loop = loopOf(step);
  const records = Object.values(history.records().reports).flatMap((report) => report.records);
  const lastJudgment = loop && isJudge(step) ? history.latest(loop.judge) : undefined;
  return {
    judge: step.role === 'record-judge' ? records.map(({ id }) => id) : [],
    answer: history.blockersFor(step).map(({ id }) => id),
    cite: step.role === 'synthesis-author' ? mustBeCited(history.settled()) : [],
    keep: lastJudgment?.limits.map(({ id }) => id) ?? [],
  };
}
