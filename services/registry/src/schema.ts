import { type Schema, sqlMigration } from '@landfall/platform';

const boundaries = sqlMigration(
  'Boundaries1798848000000',
  `
  CREATE SEQUENCE fences;

  CREATE TABLE leases (
    id uuid PRIMARY KEY,
    repository text NOT NULL,
    effort text NOT NULL,
    verb text NOT NULL,
    agent text NOT NULL,
    process text NOT NULL,
    fence bigint NOT NULL,
    expires_at timestamptz NOT NULL
  );
  CREATE INDEX ON leases (repository, effort);
  `,
);

const journal = sqlMigration(
  'Journal1798887600000',
  `
  DROP TABLE leases;

  CREATE TABLE journal (
    id uuid PRIMARY KEY,
    arrival bigint GENERATED ALWAYS AS IDENTITY,
    repository text NOT NULL,
    effort text,
    verb text NOT NULL,
    detail text,
    agent text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    session uuid,
    -- Names the boundary, or the host's slots, that it holds or waits for.
    contended text,
    fence bigint,
    wants_slot boolean NOT NULL,
    slot integer,
    state text NOT NULL DEFAULT 'open',
    outcome text,
    exit_code integer,
    started_at timestamptz NOT NULL DEFAULT now(),
    until timestamptz NOT NULL
  );
  CREATE INDEX ON journal (contended) WHERE state = 'open';
  CREATE INDEX ON journal (repository, effort) WHERE state = 'open';
  CREATE INDEX ON journal (repository, effort);
  CREATE INDEX ON journal (until);
  `,
);

export const schema: Schema = {
  name: 'registry',
  entities: [],
  migrations: [boundaries, journal],
  keeping: { afterRestore: `UPDATE journal SET until = least(until, now()) WHERE state = 'open'` },
};
