import { sqlMigration } from '@landfall/platform';

export const firstTables = sqlMigration(
  'FirstTables1798848000000',
  `
  CREATE TABLE repositories (
    name text PRIMARY KEY,
    upstream text NOT NULL,
    identity text NOT NULL UNIQUE,
    trunk text NOT NULL,
    tip text NOT NULL,
    trouble jsonb
  );

  CREATE TABLE efforts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository text NOT NULL REFERENCES repositories,
    name text NOT NULL,
    agent text NOT NULL,
    checkout text,
    base text,
    operation text,
    fence bigint NOT NULL DEFAULT 0,
    dropped boolean NOT NULL DEFAULT false
  );
  CREATE UNIQUE INDEX ON efforts (repository, name) WHERE NOT dropped;

  CREATE TABLE snapshots (
    repository text NOT NULL REFERENCES repositories,
    commit text NOT NULL,
    base text NOT NULL,
    key text NOT NULL UNIQUE,
    digest text NOT NULL,
    regenerated_for text,
    used_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository, commit)
  );

  CREATE TABLE gates (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository text NOT NULL REFERENCES repositories,
    effort_id bigint NOT NULL REFERENCES efforts,
    commit text NOT NULL,
    definition jsonb NOT NULL,
    rerun boolean NOT NULL,
    state text NOT NULL,
    jobs jsonb NOT NULL DEFAULT '[]',
    gated jsonb,
    refusal jsonb,
    delivered boolean NOT NULL DEFAULT false,
    begun_at timestamptz NOT NULL DEFAULT clock_timestamp()
  );
  CREATE INDEX ON gates (effort_id, id);
  CREATE INDEX ON gates (repository, commit) WHERE state IN ('running', 'passed');

  CREATE TABLE proofs (
    effort_id bigint NOT NULL REFERENCES efforts,
    commit text NOT NULL,
    gate_id bigint NOT NULL REFERENCES gates,
    envelope jsonb NOT NULL,
    PRIMARY KEY (effort_id, commit)
  );
  CREATE INDEX ON proofs (commit);

  CREATE SEQUENCE positions;

  CREATE TABLE submissions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository text NOT NULL REFERENCES repositories,
    effort_id bigint NOT NULL REFERENCES efforts,
    effort text NOT NULL,
    agent text NOT NULL,
    commit text NOT NULL,
    message text,
    proof jsonb NOT NULL,
    state text NOT NULL DEFAULT 'queued',
    position bigint NOT NULL DEFAULT nextval('positions'),
    approval jsonb,
    ungranted jsonb,
    charge jsonb,
    recompositions integer NOT NULL DEFAULT 0,
    landing jsonb,
    landed_as text,
    note text,
    outcome jsonb,
    delivered boolean NOT NULL DEFAULT false,
    submitted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    ended_at timestamptz
  );
  CREATE UNIQUE INDEX one_submission_per_effort ON submissions (effort_id) WHERE ended_at IS NULL;
  CREATE INDEX ON submissions (repository, position) WHERE ended_at IS NULL;
  CREATE INDEX ON submissions (effort_id, id);
  CREATE INDEX ON submissions (repository, id);
  CREATE INDEX ON submissions (commit);
  CREATE INDEX ON submissions (landed_as);
  CREATE INDEX ON submissions (repository, id) WHERE note = 'pending';

  CREATE TABLE intents (
    repository text PRIMARY KEY REFERENCES repositories,
    expected text NOT NULL,
    target text NOT NULL,
    members bigint[] NOT NULL
  );

  CREATE UNLOGGED TABLE boards (
    repository text PRIMARY KEY,
    board jsonb NOT NULL
  );

  CREATE TABLE runners (
    instance uuid PRIMARY KEY,
    name text NOT NULL,
    labels text[] NOT NULL,
    repositories text[],
    environment text NOT NULL,
    slots integer NOT NULL,
    has_left boolean NOT NULL DEFAULT false,
    seen_at timestamptz NOT NULL DEFAULT now()
  );

  CREATE TABLE runs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository text NOT NULL REFERENCES repositories,
    job text NOT NULL,
    stem text NOT NULL,
    key text NOT NULL,
    commit text NOT NULL,
    tree text NOT NULL,
    snapshot jsonb NOT NULL,
    task jsonb NOT NULL,
    runs_on text[] NOT NULL,
    exclusive text,
    line_rank integer,
    for_author boolean NOT NULL DEFAULT false,
    audits text,
    state text NOT NULL DEFAULT 'queued',
    not_before timestamptz NOT NULL DEFAULT now(),
    faults integer NOT NULL DEFAULT 0,
    last_fault text,
    claim uuid UNIQUE,
    runner uuid,
    environment text,
    lease_until timestamptz,
    started_at timestamptz,
    finished_at timestamptz,
    reason text,
    exit_code integer,
    output jsonb,
    tail text NOT NULL DEFAULT '',
    output_length bigint NOT NULL DEFAULT 0,
    log text
  );
  CREATE INDEX ON runs (repository, stem);
  CREATE UNIQUE INDEX one_live_run_per_key ON runs (repository, key) WHERE finished_at IS NULL;
  CREATE UNIQUE INDEX one_run_per_resource ON runs (repository, exclusive) WHERE state = 'running';
  CREATE INDEX ON runs (line_rank, for_author DESC, id) WHERE state = 'queued';

  CREATE TABLE job_records (
    repository text NOT NULL REFERENCES repositories,
    job text NOT NULL,
    passes integer NOT NULL DEFAULT 0,
    flakes integer NOT NULL DEFAULT 0,
    discredited text[] NOT NULL DEFAULT '{}',
    PRIMARY KEY (repository, job)
  );

  CREATE TABLE signing_keys (
    id text PRIMARY KEY,
    public_pem text NOT NULL,
    secret_pem text NOT NULL,
    is_current boolean NOT NULL DEFAULT true
  );
  CREATE UNIQUE INDEX ON signing_keys (is_current) WHERE is_current;

  CREATE TABLE events (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository text NOT NULL REFERENCES repositories,
    kind text NOT NULL,
    data jsonb NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
  );
  CREATE INDEX ON events (repository, number);
  `,
);
