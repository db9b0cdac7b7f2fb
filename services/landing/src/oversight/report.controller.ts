import { type Answer, type Call, type Figures, succeed } from '@landfall/contracts';
import { Database, Handles, pageOf } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { Repositories } from '../repositories/repositories.service';
import { json } from '../storage/storable';
import { periodOf } from './periods';

const COMMONEST = 20;

const NOTHING: Figures = {
  landed: 0,
  returned: 0,
  flakes: 0,
  mean_wait_ms: null,
  longest_wait_ms: null,
  jobs_run: 0,
  jobs_reused: 0,
};

interface Sum {
  over: 'all' | 'step' | 'agent' | 'returned' | 'flake';
  /** The step's start in milliseconds, the agent, the error code or the job. */
  key: string;
  figures: Figures;
}

@Controller()
export class ReportController {
  constructor(
    private readonly database: Database,
    private readonly repositories: Repositories,
  ) {}

  @Handles('report')
  async report({ input }: Call<'report'>): Answer<'report'> {
    const { repository, offset, limit } = input;
    const found = await this.repositories.find(repository);
    if (!found.ok) return found;
    const { since, stepMs, steps, coarse, stepwise } = periodOf(Date.now(), input.since_ms);
    const stretches = [
      ...coarse.map((stretch) => ({ ...stretch, of_all: false })),
      ...stepwise.map((stretch) => ({ ...stretch, of_all: true })),
    ];
    const sums = await this.database.sql<Sum>`
      WITH read AS (
        SELECT tally.* FROM jsonb_to_recordset(${json(stretches)}) AS stretch (of_all boolean, minutes integer, since timestamptz, until timestamptz),
        LATERAL (
          SELECT * FROM tallies WHERE repository = ${repository} AND of_all = stretch.of_all AND minutes = stretch.minutes
            AND starts >= since AND starts < until OFFSET 0) tally),
      keyed AS (
        SELECT 'agent' AS "over", agent AS key, * FROM read WHERE NOT of_all
        UNION ALL SELECT 'all', '', * FROM read WHERE of_all
        UNION ALL SELECT 'step', (floor(extract(epoch FROM starts) * 1000 / ${stepMs}::bigint) * ${stepMs}::bigint)::text, * FROM read WHERE of_all
        UNION ALL SELECT kind, detail, * FROM read WHERE of_all AND kind <> 'landed')
      SELECT "over", key, jsonb_build_object(
        'landed', coalesce(sum(times) FILTER (WHERE kind = 'landed'), 0),
        'returned', coalesce(sum(times) FILTER (WHERE kind = 'returned'), 0),
        'flakes', coalesce(sum(times) FILTER (WHERE kind = 'flake'), 0),
        'mean_wait_ms', round(sum(wait_ms) FILTER (WHERE kind = 'landed') / sum(times) FILTER (WHERE kind = 'landed')),
        'longest_wait_ms', max(longest_wait_ms) FILTER (WHERE kind = 'landed'),
        'jobs_run', sum(jobs_run), 'jobs_reused', sum(jobs_reused)) AS figures
      FROM keyed GROUP BY "over", key ORDER BY sum(times) FILTER (WHERE kind = 'landed') DESC NULLS LAST, sum(times) DESC, key`;

    const over = (wanted: Sum['over']): Sum[] => sums.filter((sum) => sum.over === wanted);
    const byStep = new Map(over('step').map(({ key, figures }) => [Number(key), figures]));
    const agents = over('agent').map(({ key, figures }) => ({ agent: key, ...figures }));
    const shown = agents.slice(offset, offset + limit);
    return succeed({
      since: since.toISOString(),
      totals: over('all')[0]?.figures ?? NOTHING,
      step_ms: stepMs,
      series: steps.map((at) => ({ at: at.toISOString(), ...(byStep.get(at.getTime()) ?? NOTHING) })),
      agents: shown,
      returns: over('returned').map(({ key, figures }) => ({ code: key, count: figures.returned })),
      flaky_jobs: over('flake')
        .slice(0, COMMONEST)
        .map(({ key, figures }) => ({ job: key, count: figures.flakes })),
      ...pageOf(agents.length, offset, shown.length),
    });
  }
}
