import type { Refusal } from '@landfall/contracts';
import type { GateDefinition } from '../gates/definition';
import { isGreen, type JobStanding } from '../gates/standing';
import type { Entry, Ungranted } from './submission.entity';

/** A commit that could be gated, and where its jobs stand. */
export interface Point {
  definition: GateDefinition;
  jobs: JobStanding[];
}

/** A submission composed on all those before it. */
export interface Link extends Point {
  entry: Entry;
}

/** Why a submission is left out of the chain. */
export type Obstacle =
  | { kind: 'lost' | 'unrelated' | 'empty' }
  /** `run` is a regeneration that failed to settle the paths. */
  | { kind: 'conflict'; paths: string[]; run?: number }
  | { kind: 'invalid'; refusal: Refusal }
  | { kind: 'ungranted'; ungranted: Ungranted }
  /** `red` fails a job that its base passes. `red_trunk` has yet to show that it mends a job that the trunk fails. */
  | { kind: 'red' | 'red_trunk' | 'stalled' | 'regenerating'; point: Point; job: JobStanding };

export interface Held {
  entry: Entry;
  obstacle: Obstacle;
  /** The commit on which it met the obstacle, and how many links of the chain lead there. */
  base: string;
  ahead: number;
}

export interface Chain {
  trunk: Point;
  links: Link[];
  held: Held[];
}

export function jobAt(point: Point, name: string): JobStanding | undefined {
  return point.jobs.find((job) => job.spec.name === name);
}

/** A point that lacks a job cannot fail it. */
export function clears(point: Point, name: string): boolean {
  return (jobAt(point, name)?.verdict ?? 'passed') === 'passed';
}

export function redJobOf(point: Point): JobStanding | undefined {
  return point.jobs.find((job) => job.confirmed);
}

/** What the results so far say against putting `candidate` on `base`, if anything. */
export function obstacleOf(candidate: Point, base: Point, baseIsTrunk: boolean): Obstacle | undefined {
  const newly = (test: (job: JobStanding) => unknown): JobStanding | undefined =>
    candidate.jobs.find((job) => test(job) && clears(base, job.spec.name));

  const failed = newly((job) => job.confirmed);
  if (failed) return { kind: 'red', point: candidate, job: failed };

  const broken = baseIsTrunk ? (redJobOf(base) ?? base.jobs.find((job) => job.stall)) : undefined;
  if (broken && !isGreen(candidate.jobs)) {
    return { kind: broken.confirmed ? 'red_trunk' : 'stalled', point: candidate, job: broken };
  }
  const stalled = newly((job) => job.stall);
  return stalled && { kind: 'stalled', point: candidate, job: stalled };
}
