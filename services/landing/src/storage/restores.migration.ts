import { sqlMigration } from '@landfall/platform';

export const restores = sqlMigration(
  'Restores1798898500000',
  `
  ALTER TABLE repositories ADD restored_tip text, ADD reconciliation jsonb;

  -- The encryption keys of the servers that this one was restored from, sealed under its own.
  CREATE TABLE inherited_keys (sealed bytea NOT NULL);
  `,
);
