import {
  type Actor,
  type AnalysisStatus,
  type AnalysisSummary,
  type MethodOutline,
  type Outcome,
  reaches,
  refuse,
  type ReviewRef,
  step,
  succeed,
} from '@landfall/contracts';

interface Stored extends Pick<AnalysisSummary, 'repository' | 'driver' | 'state' | 'stop' | 'review'> {
  id: string;
  /** A caller must reach them all. Only a landscape has more than one. */
  repositories: string[];
  /** Why the publisher has not yet taken it. */
  trouble: string | null;
  mostCalls: number;
  mostTokens: number;
  deadline: Date;
  startedBy: string;
  startedAt: Date;
  /** When its last answer was accepted. */
  finishedAt: Date | null;
  endedAt: Date | null;
}

export interface Review extends Stored {
  kind: 'review';
  commit: string;
  since: string | null;
  method: MethodOutline;
  study: null;
  result: null;
}

export interface StudyRun extends Stored {
  kind: 'transfer' | 'landscape';
  commit: null;
  since: null;
  method: null;
  study: { question: string | null; reviews: Required<ReviewRef>[] };
  result: AnalysisStatus['study'];
}

export type Run = Review | StudyRun;

export function summaryOf(run: Run): AnalysisSummary {
  const { id, kind, repository, commit, since, driver, state, stop, review } = run;
  return {
    ...{ run: id, kind, repository, commit, since, method: run.method?.name ?? null, driver, state, stop, review },
    started_by: run.startedBy,
    started_at: run.startedAt.toISOString(),
    ended_at: run.endedAt?.toISOString() ?? null,
  };
}

export function inReach(actor: Actor, repositories: string[]): Outcome<object> {
  if (repositories.every((repository) => reaches(actor, repository))) return succeed({});
  return refuse('forbidden', `The token of ${actor.name} does not reach every repository that this is about.`, [
    step(['login', 'URL'], 'with a token that does'),
  ]);
}
