import type { Keeping } from '@landfall/platform';

/** The restoring server keeps its own tokens, in place of those that the other was configured with, and its audit log follows the other's. */
export const keeping: Keeping = {
  afterRestore: `
    DELETE FROM console_links;
    DELETE FROM console_sessions;
    DELETE FROM requests WHERE outcome IS NULL;

    DELETE FROM tokens WHERE configured OR hash IN (SELECT hash FROM gateway.tokens);
    INSERT INTO tokens SELECT carried.* FROM gateway.tokens own, jsonb_populate_record(NULL::tokens, to_jsonb(own)) carried;
    INSERT INTO limits SELECT name, value FROM gateway.limits ON CONFLICT DO NOTHING;

    WITH last AS (SELECT coalesce(max(id), 0) AS id FROM audit),
    entries AS (
      INSERT INTO audit OVERRIDING SYSTEM VALUE SELECT carried.* FROM last, gateway.audit own,
        jsonb_populate_record(NULL::audit, to_jsonb(own) || jsonb_build_object('id', last.id + own.id)) carried)
    INSERT INTO audit_outcomes (entry, code, result, at) SELECT last.id + entry, code, result, at FROM last, gateway.audit_outcomes;
    SELECT setval(pg_get_serial_sequence('audit', 'id'), max(id)) FROM audit;`,
};
