import type { EffortView } from '@landfall/contracts';
import type { Tone } from '../parts/words';

/** In the order in which an owner should care. */
export const ACTIVITIES = {
  owner: ['due', 'For an owner'],
  judging: ['asked', 'Judging'],
  red: ['bad', 'Failed'],
  line: ['sea', 'In line'],
  proving: ['busy', 'Proving'],
  working: ['plain', 'Working'],
  landed: ['good', 'Landed'],
} as const satisfies Record<string, readonly [Tone, string]>;

export type Activity = keyof typeof ACTIVITIES;

const OF_SUBMISSION: Record<NonNullable<EffortView['submission']>['state'], Activity> = {
  awaiting_approval: 'owner',
  awaiting_variance: 'owner',
  awaiting_judgment: 'judging',
  stale: 'judging',
  queued: 'line',
  publishing: 'line',
  returned: 'red',
  landed: 'landed',
  withdrawn: 'working',
};

const OF_GATE: Record<NonNullable<EffortView['gate']>['state'], [Activity, string]> = {
  running: ['proving', 'Its gate is running.'],
  passed: ['proving', 'Its gate is green, and its agent has yet to confirm the checkout.'],
  proven: ['working', 'It is proven, and not yet submitted.'],
  failed: ['red', 'Its gate failed.'],
  cancelled: ['working', 'Its gate was cancelled.'],
};

/** A submission that stands comes first. Once it has ended, a gate on a later commit does. */
export function activityOf({ gate, submission }: EffortView): [Activity, string] {
  const submitted: [Activity, string] | null = submission && [OF_SUBMISSION[submission.state], submission.summary];
  if (submitted && ['owner', 'judging', 'line'].includes(submitted[0])) return submitted;
  if (gate && (gate.commit !== submission?.commit || gate.state === 'running')) return OF_GATE[gate.state];
  return submitted ?? ['working', 'Nothing has been gated yet.'];
}
