import { count, type RunKind, someOf, type Stop } from '@landfall/contracts';
import type { History } from './history';
import { isJudge, type Loop, loopOf, LOOPS, type Step, stepOf } from './step';

export type Plan = { kind: 'work'; due: Step[] } | { kind: 'stop'; stop: Stop } | { kind: 'complete' };

const COMPLETE: Plan = { kind: 'complete' };

/** The whole state machine: what a run must do next, given only the answers that it has accepted. */
export function planRun(kind: RunKind, history: History): Plan {
  if (kind !== 'review') return workLeft([stepOf(kind)], history) ?? COMPLETE;

  const scope = history.latest('scope');
  if (!scope) return { kind: 'work', due: [stepOf('scope')] };
  if (scope.disposition !== 'in-scope') return stopped(scope.disposition, scope.reason);

  const records = planLoop(LOOPS.records, history);
  if (records.kind !== 'complete') return records;

  const publicText = [planLoop(LOOPS.profile, history), planLoop(LOOPS.synthesis, history)];
  const due = publicText.flatMap((plan) => (plan.kind === 'work' ? plan.due : []));
  return publicText.find((plan) => plan.kind === 'stop') ?? workLeft(due, history) ?? COMPLETE;
}

export function planLoop(loop: Loop, history: History, round = 1): Plan {
  for (const stage of stagesOf(loop, history, round)) {
    const work = workLeft(stage, history);
    if (work) return work;
  }
  const faults = loop.name === 'synthesis' ? history.answersOf('synthesis-judge')[round - 1]?.record_faults : [];
  const fault = faults?.find(({ misleading }) => misleading);
  if (fault)
    return stopped(
      'record_fault',
      `The synthesis would mislead, because ${fault.record} is at fault: ${fault.problem}`,
    );

  const blockers = history.blockersOf(loop, round).map(({ id }) => id);
  if (blockers.length === 0) return COMPLETE;
  if (round <= loop.corrections) return planLoop(loop, history, round + 1);
  return stopped(
    'blockers_remain',
    `After ${count(loop.corrections, 'correction')}, the ${loop.judge} still blocks on ${someOf(blockers)}.`,
  );
}

/** The workers that may not take a step: for a judge, all who had a hand in what it judges, in any round. */
export function barredFrom(step: Step, history: History): string[] {
  const authors = isJudge(step) ? loopOf(step)?.authors : [];
  return [...new Set(history.done.filter(({ role }) => authors?.includes(role)).map(({ worker }) => worker))];
}

/** A round's steps, in groups that may run side by side. Only the analysts that a blocker addresses run again. */
function stagesOf(loop: Loop, history: History, round: number): Step[][] {
  const addressed = history.analysts
    .map((analyst) => stepOf('analyst', round, analyst))
    .filter((step) => round === 1 || history.blockersFor(step).length > 0);
  return [...loop.authors, loop.judge].map((role) => (role === 'analyst' ? addressed : [stepOf(role, round)]));
}

function workLeft(steps: Step[], history: History): Plan | undefined {
  const due = steps.filter((step) => !history.has(step));
  return due.length > 0 ? { kind: 'work', due } : undefined;
}

function stopped(reason: Stop['reason'], message: string): Plan {
  return { kind: 'stop', stop: { reason, message } };
}
