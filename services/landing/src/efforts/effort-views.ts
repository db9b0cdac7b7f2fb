import { type EffortView, routeOf, shortId } from '@landfall/contracts';
import type { Database } from '@landfall/platform';
import { type BoardRow, rowOf } from '../line/board';
import type { Submission } from '../line/submission.entity';
import type { Repository } from '../repositories/repository.entity';
import { copyViewOf } from '../retention/copy-view';
import type { Effort } from './effort.entity';

const LONGEST_SUMMARY = 400;

type LastSubmission = Pick<
  Submission,
  'effortId' | 'commit' | 'state' | 'ungranted' | 'landing' | 'turnUntil' | 'outcome' | 'landedAs'
> & {
  row: BoardRow | null;
};

export async function effortViews(
  database: Database,
  repository: Repository,
  efforts: Effort[],
): Promise<EffortView[]> {
  const ids = efforts.map(({ id }) => id);
  const [gates, submissions] = await Promise.all([
    database.sql<{ effortId: number; gate: EffortView['gate'] }>`
      SELECT effort.id AS effort_id, to_jsonb(gate) AS gate FROM unnest(${ids}::bigint[]) AS effort (id),
      LATERAL (SELECT commit, state FROM gates WHERE effort_id = effort.id ORDER BY id DESC LIMIT 1) gate`,
    // A long line's board is stored compressed. It is unpacked once here, and not once for each effort.
    database.sql<LastSubmission>`
      WITH posted AS MATERIALIZED (SELECT board->'rows' AS rows FROM boards WHERE repository = ${repository.name})
      SELECT effort_id, commit, state, ungranted, landing, turn_until, outcome - 'data' AS outcome, landed_as,
        (SELECT rows->(last.id::text) FROM posted WHERE ended_at IS NULL) AS row
      FROM unnest(${ids}::bigint[]) AS effort (id),
      LATERAL (SELECT * FROM submissions WHERE effort_id = effort.id ORDER BY id DESC LIMIT 1) last`,
  ]);
  return efforts.map(({ id, name, agent, checkout, base }) => {
    const gate = gates.find(({ effortId }) => effortId === id)?.gate ?? null;
    const last = submissions.find(({ effortId }) => effortId === id);
    const submission = last ? submissionView(repository, last) : null;
    const route = routeOf({
      clean: true,
      landed: false,
      proven: gate?.state === 'proven',
      behind: base !== repository.tip,
      submission: submission?.commit === gate?.commit ? submission : null,
    });
    return { effort: name, agent, checkout, gate, submission, route };
  });
}

function submissionView(repository: Repository, last: LastSubmission): EffortView['submission'] {
  const { commit, state, outcome, landedAs } = last;
  const error = outcome && !outcome.ok ? outcome.error : undefined;
  const landed = landedAs ? `Landed as ${shortId(landedAs)}.` : 'It changed nothing, and so needed no commit.';
  const summary = outcome ? (error?.message ?? landed) : `It waits on ${rowOf(repository, last, last.row).waits_on}.`;
  return {
    commit,
    state,
    landed_as: landedAs,
    summary: summary.slice(0, LONGEST_SUMMARY),
    code: error?.code ?? null,
    copy: copyViewOf(last),
  };
}
