import { sqlMigration } from '@landfall/platform';

export const steering = sqlMigration(
  'Steering1798896200000',
  `
  ALTER TABLE submissions ADD times_passed integer NOT NULL DEFAULT 0;
  ALTER TABLE runners ADD drained boolean NOT NULL DEFAULT false;
  `,
);
