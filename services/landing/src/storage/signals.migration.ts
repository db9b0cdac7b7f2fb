import { sqlMigration } from '@landfall/platform';

/** A delivery has no foreign key, or a webhook that was removed at the wrong moment would fail a landing's transaction. */
export const signals = sqlMigration(
  'Signals1798896400000',
  `
  ALTER TABLE repositories ADD red jsonb;
  ALTER TABLE submissions ADD trace text, ADD requeued_at timestamptz;
  ALTER TABLE runs ADD traces text[];

  CREATE TABLE webhooks (
    id text PRIMARY KEY,
    repository text NOT NULL REFERENCES repositories,
    origin text NOT NULL,
    events text[] NOT NULL,
    sealed bytea NOT NULL,
    error text,
    added_by text NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now()
  );
  CREATE INDEX ON webhooks (repository);

  CREATE TABLE deliveries (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    webhook text NOT NULL,
    type text NOT NULL,
    data jsonb NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    state text NOT NULL DEFAULT 'pending',
    attempts integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    error text
  );
  CREATE INDEX ON deliveries (webhook, at);
  CREATE INDEX ON deliveries (webhook, due_at) WHERE state = 'pending';

  CREATE TABLE totals (
    repository text NOT NULL REFERENCES repositories,
    name text NOT NULL,
    label text NOT NULL,
    value double precision NOT NULL,
    PRIMARY KEY (repository, name, label)
  ) WITH (fillfactor = 50);
  `,
);
