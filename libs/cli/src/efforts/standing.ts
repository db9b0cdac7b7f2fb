import type { EffortView } from '@landfall/contracts';
import { approvalStep, type NextStep, type Route, routeOf, routeSteps, stands, step } from '@landfall/contracts/plain';

export interface Facts {
  commit: string;
  clean: boolean;
  proven: boolean;
  ahead: number;
  /** Null if the clone has yet to see the trunk's tip. */
  behind: number | null;
  gate: EffortView['gate'];
  submission: EffortView['submission'];
}

export function isSubmitted(effort: Pick<EffortView, 'submission'> | null, commit: string): boolean {
  return effort?.submission?.commit === commit && stands(effort.submission.state);
}

export function routeFor(facts: Facts): Route {
  const { commit, clean, proven, ahead, behind, submission } = facts;
  return routeOf({
    clean,
    proven,
    behind: behind !== 0,
    landed: ahead === 0,
    submission: submission?.commit === commit ? submission : null,
  });
}

export function stepsFor(effort: string, facts: Facts): NextStep[] {
  const { gate, submission, commit } = facts;
  const steps = [...routeSteps[routeFor(facts)]];
  if (gate?.commit === commit && gate.state === 'failed') steps.push(step(['logs'], 'to see why the gate failed'));
  if (submission?.state === 'awaiting_approval') steps.push(approvalStep(effort, submission.commit));
  if (submission?.state === 'queued' || submission?.state === 'publishing') {
    steps.push(step(['await'], 'to wait for the landing'));
  }
  return steps;
}
