import { sqlMigration } from '@landfall/platform';

export const judgments = sqlMigration(
  'Judgments1798851600000',
  `
  CREATE TABLE answers (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository text NOT NULL REFERENCES repositories,
    effort_id bigint NOT NULL REFERENCES efforts,
    subject text NOT NULL,
    conclusion jsonb NOT NULL,
    base text NOT NULL,
    commit text NOT NULL,
    delivered boolean NOT NULL DEFAULT false
  );
  CREATE INDEX ON answers (effort_id, subject, id);
  CREATE INDEX ON answers (repository, id) WHERE NOT delivered;

  ALTER TABLE repositories ADD paused text, ADD dropped text[] NOT NULL DEFAULT '{}';
  ALTER TABLE efforts ADD lapses integer NOT NULL DEFAULT 0, ADD rests_until timestamptz;
  ALTER TABLE gates ADD fired jsonb NOT NULL DEFAULT '[]';
  ALTER TABLE proofs ADD conclusions jsonb NOT NULL DEFAULT '[]';

  ALTER TABLE submissions
    ADD request jsonb,
    ADD variances jsonb,
    ADD stop jsonb,
    ADD turn_due boolean NOT NULL DEFAULT false,
    ADD turn_until timestamptz,
    ADD turn_left_ms bigint;
  ALTER TABLE submissions ADD holds_place boolean
    GENERATED ALWAYS AS (charge IS NULL AND (state IN ('queued', 'publishing') OR turn_until IS NOT NULL)) STORED;
  CREATE INDEX ON submissions (repository) WHERE landing->'continuation' ? 'copy';

  UPDATE submissions SET outcome = jsonb_set(outcome, '{data,advice}', '[]') WHERE state = 'landed';
  `,
);
