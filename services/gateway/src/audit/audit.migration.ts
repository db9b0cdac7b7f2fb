import { sqlMigration } from '@landfall/platform';

export const auditLog = sqlMigration(
  'AuditLog1798896200000',
  `
  CREATE TABLE audit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    request text,
    token_id text NOT NULL,
    actor text NOT NULL,
    role text NOT NULL,
    operation text NOT NULL,
    repositories text[],
    input jsonb NOT NULL,
    relayed boolean NOT NULL
  );
  CREATE INDEX ON audit (request) WHERE request IS NOT NULL;

  CREATE TABLE audit_outcomes (
    entry bigint NOT NULL REFERENCES audit,
    code text NOT NULL,
    result jsonb NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (entry, code)
  );

  CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE EXCEPTION 'The audit log is append-only.'; END $$;
  CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit EXECUTE FUNCTION refuse_change();
  CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_outcomes EXECUTE FUNCTION refuse_change();
  `,
);
