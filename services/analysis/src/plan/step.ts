import type { WorkerRole } from '@landfall/contracts';
import type { Judgment } from '@landfall/reviews';

/** One piece of work in a run. It is done once, by one accepted answer. */
export interface Step {
  role: WorkerRole;
  analyst: string | null;
  round: number;
}

/** Authors write, a judge blocks or passes, and the authors may correct so many times. */
export interface Loop {
  name: 'records' | 'profile' | 'synthesis';
  authors: WorkerRole[];
  judge: 'record-judge' | 'profile-judge' | 'synthesis-judge';
  judgment: Judgment;
  corrections: number;
}

export const LOOPS = {
  records: {
    name: 'records',
    authors: ['analyst', 'reconciler'],
    judge: 'record-judge',
    judgment: 'record-verification',
    corrections: 2,
  },
  profile: {
    name: 'profile',
    authors: ['profile-author'],
    judge: 'profile-judge',
    judgment: 'profile-verification',
    corrections: 2,
  },
  synthesis: {
    name: 'synthesis',
    authors: ['synthesis-author'],
    judge: 'synthesis-judge',
    judgment: 'synthesis-verification',
    corrections: 1,
  },
} as const satisfies Record<string, Loop>;

export function stepOf(role: WorkerRole, round = 1, analyst: string | null = null): Step {
  return { role, analyst, round };
}

export function loopOf({ role }: Step): Loop | undefined {
  return Object.values<Loop>(LOOPS).find(({ authors, judge }) => judge === role || authors.includes(role));
}

export function isJudge(step: Step): boolean {
  return loopOf(step)?.judge === step.role;
}

export function nameOf({ role, analyst, round }: Step): string {
  return `${analyst ? `${analyst} ` : ''}${role}${round > 1 ? ` (round ${round})` : ''}`;
}
