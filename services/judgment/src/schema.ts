import { type Schema, sqlMigration } from '@landfall/platform';

const servingsAndConclusions = sqlMigration(
  'ServingsAndConclusions1798851600000',
  `
  CREATE TABLE servings (
    effort bigint NOT NULL,
    checkpoint text NOT NULL,
    subject text NOT NULL,
    served_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (effort, checkpoint, subject)
  );

  CREATE TABLE conclusions (
    id bigint PRIMARY KEY,
    effort bigint NOT NULL,
    checkpoint text NOT NULL,
    conclusion jsonb NOT NULL
  );
  CREATE INDEX ON conclusions (effort, checkpoint, id);
  `,
);

export const schema: Schema = { name: 'judgment', entities: [], migrations: [servingsAndConclusions] };
