import { type Schema, sqlMigration } from '@landfall/platform';
import { Lease } from './boundaries/lease.entity';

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

export const schema: Schema = { name: 'registry', entities: [Lease], migrations: [boundaries] };
