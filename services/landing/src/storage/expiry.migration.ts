import { sqlMigration } from '@landfall/platform';

export const expiry = sqlMigration(
  'Expiry1798898400000',
  `
  ALTER TABLE repositories ADD swept_at timestamptz NOT NULL DEFAULT 'epoch';

  ALTER TABLE runs ADD log_expired boolean NOT NULL DEFAULT false, ADD artifacts_expired boolean NOT NULL DEFAULT false;
  CREATE INDEX runs_by_commit ON runs (commit);
  CREATE INDEX runs_with_logs ON runs (repository, finished_at) WHERE finished_at IS NOT NULL AND NOT log_expired;
  CREATE INDEX runs_with_artifacts ON runs (repository, finished_at) WHERE output ? 'key' AND NOT artifacts_expired;

  -- No repository means the server's default, and no period means for ever.
  CREATE TABLE retention (repository text REFERENCES repositories, kind text NOT NULL, keep_ms bigint);
  CREATE UNIQUE INDEX ON retention (coalesce(repository, ''), kind);
  -- What was stored under a promise to keep it expires only once an admin says so.
  INSERT INTO retention (kind) SELECT unnest('{logs,artifacts,snapshots}'::text[]) WHERE EXISTS (SELECT FROM repositories);

  -- Snapshots and copies that were lately begun, and may never have got an owner.
  CREATE TABLE writes (key text PRIMARY KEY, repository text NOT NULL, at timestamptz NOT NULL DEFAULT now());

  CREATE TABLE litter (
    key text PRIMARY KEY,
    repository text GENERATED ALWAYS AS (split_part(key, '/', 2)) STORED,
    due_at timestamptz NOT NULL DEFAULT now()
  );
  CREATE INDEX ON litter (repository, due_at);
  `,
);
