import { sqlMigration } from '@landfall/platform';

export const storedLimits = sqlMigration(
  'StoredLimits1798896300000',
  'CREATE TABLE limits (name text PRIMARY KEY, value bigint NOT NULL)',
);
