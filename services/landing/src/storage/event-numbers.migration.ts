import { sqlMigration } from '@landfall/platform';

export const eventNumbers = sqlMigration(
  'EventNumbers1798855200000',
  `
  ALTER TABLE events RENAME number TO id;
  ALTER TABLE events ADD number bigint;
  DROP INDEX events_repository_number_idx;
  CREATE UNIQUE INDEX ON events (repository, number);
  `,
);
