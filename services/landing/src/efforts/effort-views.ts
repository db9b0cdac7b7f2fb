import { type EffortView, needsUpdate, routeOf, shortId } from '@landfall/contracts';
import type { Database } from '@landfall/platform';
import { type BoardRow, rowOf } from '../line/board';
import type { Submission } from '../line/submission.entity';
import type { Repository } from '../repositories/repository.entity';
import type { Effort } from './effort.entity';

const LONGEST_SUMMARY = 400;

interface Latest {
  id: number;
  gate: EffortView['gate'];
  submission: (Pick<Submission, 'commit' | 'state' | 'ungranted' | 'outcome'> & { landed_as: string | null }) | null;
  row: BoardRow | null;
}

export async function effortViews(
  database: Database,
  repository: Repository,
  efforts: Effort[],
): Promise<EffortView[]> {
  const latest = await database.sql<Latest>`
    SELECT effort.id, to_jsonb(gate) AS gate, to_jsonb(submission) AS submission,
      (SELECT board->'rows'->(submission.id::text) FROM boards WHERE repository = ${repository.name}) AS row
    FROM unnest(${efforts.map(({ id }) => id)}::bigint[]) AS effort (id)
    LEFT JOIN LATERAL (SELECT commit, state FROM gates WHERE effort_id = effort.id ORDER BY id DESC LIMIT 1) gate ON true
    LEFT JOIN LATERAL (
      SELECT id, commit, state, ungranted, outcome - 'data' AS outcome, landed_as
      FROM submissions WHERE effort_id = effort.id ORDER BY id DESC LIMIT 1) submission ON true`;
  return efforts.map((effort) =>
    viewOf(
      repository,
      effort,
      latest.find(({ id }) => id === effort.id),
    ),
  );
}

function viewOf(repository: Repository, effort: Effort, latest?: Latest): EffortView {
  const gate = latest?.gate ?? null;
  const submission = latest?.submission ? submissionView(repository, latest.submission, latest.row) : null;
  const current = submission?.commit === gate?.commit ? submission : null;
  const route = routeOf({
    clean: true,
    proven: gate?.state === 'proven',
    behind: effort.base !== repository.tip,
    offered: current !== null && current.state !== 'returned' && current.state !== 'withdrawn',
    returned: needsUpdate(current?.code),
  });
  return { effort: effort.name, agent: effort.agent, checkout: effort.checkout, gate, submission, route };
}

function submissionView(
  repository: Repository,
  submission: NonNullable<Latest['submission']>,
  row: BoardRow | null,
): EffortView['submission'] {
  const { commit, state, outcome, landed_as } = submission;
  const error = outcome && !outcome.ok ? outcome.error : undefined;
  const landed = landed_as ? `Landed as ${shortId(landed_as)}.` : 'It changed nothing, and so needed no commit.';
  const summary = outcome ? (error?.message ?? landed) : `It waits on ${rowOf(repository, submission, row).waits_on}.`;
  return { commit, state, landed_as, summary: summary.slice(0, LONGEST_SUMMARY), code: error?.code ?? null };
}
