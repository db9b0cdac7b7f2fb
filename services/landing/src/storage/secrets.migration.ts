import { sqlMigration } from '@landfall/platform';

export const secrets = sqlMigration(
  'Secrets1798896300000',
  `
  ALTER TABLE repositories ADD credentials bytea, ADD credentials_set_at timestamptz, ADD removed_at timestamptz;

  CREATE TABLE secrets (
    repository text NOT NULL REFERENCES repositories,
    name text NOT NULL,
    sealed bytea NOT NULL,
    version uuid NOT NULL,
    set_by text NOT NULL,
    set_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository, name)
  );
  `,
);
