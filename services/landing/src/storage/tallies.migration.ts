import { sqlMigration } from '@landfall/platform';

/** The counting is in functions so that the past, here, and each new ending are counted by the same code. */
export const tallies = sqlMigration(
  'Tallies1798896350000',
  `
  CREATE INDEX submissions_by_ending ON submissions (repository, ended_at, id) WHERE ended_at IS NOT NULL;

  CREATE TABLE tallies (
    repository text NOT NULL REFERENCES repositories,
    of_all boolean NOT NULL,
    minutes integer NOT NULL,
    starts timestamptz NOT NULL,
    agent text NOT NULL,
    kind text NOT NULL,
    detail text NOT NULL,
    times integer NOT NULL,
    wait_ms bigint NOT NULL,
    longest_wait_ms bigint NOT NULL,
    jobs_run integer NOT NULL,
    jobs_reused integer NOT NULL,
    PRIMARY KEY (repository, of_all, minutes, starts, agent, kind, detail)
  ) WITH (fillfactor = 80);

  CREATE TYPE happening AS (
    repository text, at timestamptz, agent text, kind text, detail text, wait_ms bigint, jobs_run integer, jobs_reused integer
  );

  -- Rows are locked in the order of their key, so two transactions that count at once cannot deadlock.
  CREATE FUNCTION tally(happenings happening[]) RETURNS void LANGUAGE sql AS $$
    INSERT INTO tallies AS so_far
    SELECT repository, of_all, minutes, date_bin(minutes * interval '1 minute', at, 'epoch'),
      CASE WHEN of_all THEN '' ELSE agent END, kind, detail, count(*), sum(wait_ms), max(wait_ms), sum(jobs_run), sum(jobs_reused)
    FROM unnest(happenings), unnest('{1, 60, 1440}'::integer[]) AS minutes, unnest('{true, false}'::boolean[]) AS of_all
    WHERE of_all OR agent IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY 1, 2, 3, 4, 5, 6, 7
    ON CONFLICT ON CONSTRAINT tallies_pkey DO UPDATE SET
      times = so_far.times + excluded.times,
      wait_ms = so_far.wait_ms + excluded.wait_ms,
      longest_wait_ms = greatest(so_far.longest_wait_ms, excluded.longest_wait_ms),
      jobs_run = so_far.jobs_run + excluded.jobs_run,
      jobs_reused = so_far.jobs_reused + excluded.jobs_reused
  $$;

  CREATE FUNCTION tally_endings(ids bigint[]) RETURNS void LANGUAGE sql AS $$
    SELECT tally(array(
      SELECT (repository, ended_at, agent, state, coalesce(outcome->'error'->>'code', ''),
        greatest(extract(epoch FROM ended_at - submitted_at) * 1000, 0),
        coalesce((outcome->'data'->'jobs_run')::integer, 0), coalesce((outcome->'data'->'jobs_reused')::integer, 0))::happening
      FROM submissions WHERE id = ANY (ids) AND state IN ('landed', 'returned')))
  $$;

  SELECT tally_endings(array(SELECT id FROM submissions));
  SELECT tally(array(SELECT (repository, at, NULL, 'flake', data->>'job', 0, 0, 0)::happening FROM events WHERE kind = 'flake'));
  `,
);
