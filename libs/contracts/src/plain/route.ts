import type { SubmissionState } from '../views';
import { step } from './command';
import type { NextStep } from './outcome';

export const routes = ['accept', 'update', 'done', 'none'] as const;
export type Route = (typeof routes)[number];

export interface Standing {
  clean: boolean;
  /** HEAD has a Proof. */
  proven: boolean;
  /** HEAD lacks the trunk's tip. */
  behind: boolean;
  /** HEAD is on the trunk already. */
  landed: boolean;
  /** HEAD's submission, if it has one, and the code with which it was returned. */
  submission: { state: SubmissionState; code: string | null } | null;
}

/** What each state of a submission asks of its agent. */
const ASKS: Record<SubmissionState, 'nothing' | 'accept' | 'start over'> = {
  queued: 'nothing',
  awaiting_approval: 'nothing',
  publishing: 'nothing',
  landed: 'nothing',
  awaiting_judgment: 'accept',
  awaiting_variance: 'accept',
  stale: 'accept',
  returned: 'start over',
  withdrawn: 'start over',
};

/** Returned with one of these, the same commit would only be returned again. */
const NEEDS_UPDATE = ['conflict', 'gate_failed', 'setup_failed', 'tree_changed', 'invalid_config'];

/** Whether the server holds the commit, so that the checkout no longer matters. */
export function stands(state: SubmissionState): boolean {
  return ASKS[state] !== 'start over';
}

export function isUnderWay(state: SubmissionState): boolean {
  return stands(state) && state !== 'landed';
}

/** The one place that decides an effort's next step. Being behind the trunk costs proven work nothing. */
export function routeOf({ clean, proven, behind, landed, submission }: Standing): Route {
  const asked = submission && ASKS[submission.state];
  if (asked === 'accept') return 'accept';
  if (clean && (landed || asked === 'nothing')) return 'none';
  if (clean && proven && !NEEDS_UPDATE.includes(submission?.code ?? '')) return 'accept';
  return behind ? 'update' : 'done';
}

export const routeSteps: Record<Route, NextStep[]> = {
  accept: [step(['accept'], 'to land the proven commit')],
  update: [step(['update'], 'to merge the trunk into this effort'), step(['done'], 'to prove the result')],
  done: [step(['done'], 'to prove the work, once it is committed')],
  none: [],
};

/** The rule for work behind the trunk, in words. It is read off `routeOf`, so the two cannot disagree. */
export function behindTrunkPolicy(): string {
  const commandsFor = (ready: boolean): string =>
    routeSteps[routeOf({ clean: ready, proven: ready, behind: true, landed: false, submission: null })]
      .map(({ command }) => `\`${command}\``)
      .join(', then ');
  return `Behind the trunk, clean and proven work goes straight to ${commandsFor(true)}. Dirty or unproven work, once committed, goes to ${commandsFor(false)}.`;
}
