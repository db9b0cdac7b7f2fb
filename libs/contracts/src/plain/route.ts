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
  /** HEAD is on the trunk or in the line, so nothing is left to offer. */
  offered: boolean;
  /** The line gave HEAD back because it does not combine with the trunk. */
  returned: boolean;
}

/** The one place that decides an effort's next step. Being behind the trunk costs proven work nothing. */
export function routeOf({ clean, proven, behind, offered, returned }: Standing): Route {
  if (clean && offered) return 'none';
  if (clean && proven && !returned) return 'accept';
  return behind ? 'update' : 'done';
}

export const routeSteps: Record<Route, NextStep[]> = {
  accept: [step(['accept'], 'to land the proven commit')],
  update: [step(['update'], 'to merge the trunk into this effort'), step(['done'], 'to prove the result')],
  done: [step(['done'], 'to prove the work, once it is committed')],
  none: [],
};

/** Whether a submission that was returned with this code would only be returned again. */
export function needsUpdate(code: string | null | undefined): boolean {
  return ['conflict', 'gate_failed', 'setup_failed', 'tree_changed', 'invalid_config'].includes(code ?? '');
}
