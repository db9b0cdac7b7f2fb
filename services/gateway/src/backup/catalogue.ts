import type { Keeping } from '@landfall/platform';
import type pg from 'pg';
import type { SchemaManifest, Table } from './manifest';
import { quoted, rowsOf } from './session';

/** These describe the release that runs, and so are never taken from a backup. */
export const BOOKKEEPING = ['migrations', 'schema_scripts'];

/** A schema as this server has it. */
export interface Installed {
  name: string;
  /** Each migration's script by its name, in the order in which they were run. */
  migrations: Map<string, string>;
  keeping: Keeping;
}

/** The schemas of the services that have started on this database. Another application's lacks their bookkeeping. */
export async function installedSchemas(session: pg.Client): Promise<Installed[]> {
  const names = await rowsOf<{ name: string }>(
    session,
    `SELECT schemaname AS name FROM pg_tables WHERE tablename = 'schema_scripts' ORDER BY 1`,
  );
  const installed: Installed[] = [];
  for (const { name } of names) {
    const scripts = await rowsOf<{ name: string; script: string; id: number | null }>(
      session,
      `SELECT name, script, id FROM ${quoted(name)}.schema_scripts LEFT JOIN ${quoted(name)}.migrations USING (name) ORDER BY id`,
    );
    const named = (run: boolean): [string, string][] =>
      scripts.filter(({ id }) => (id !== null) === run).map((each) => [each.name, each.script]);
    installed.push({ name, migrations: new Map(named(true)), keeping: Object.fromEntries(named(false)) });
  }
  return installed;
}

/** Services whose rows are here, but that have not yet started under a release that can be backed up. */
export async function unreadySchemas(session: pg.Client): Promise<string[]> {
  const unready = await rowsOf<{ name: string }>(
    session,
    `SELECT schemaname AS name FROM pg_tables WHERE tablename = 'migrations' AND schemaname = ANY ($1)
     EXCEPT SELECT schemaname FROM pg_tables WHERE tablename = 'schema_scripts'`,
    ['landing', 'judgment', 'registry', 'analysis', 'publisher'],
  );
  return unready.map(({ name }) => name);
}

/** Every table but the bookkeeping, with the columns that are not generated. */
export function tablesOf(session: pg.Client, schema: string): Promise<Table[]> {
  return rowsOf<Table>(
    session,
    `SELECT relname AS name, json_agg(json_build_object('name', attname, 'type', atttypid::regtype) ORDER BY attnum) AS columns
     FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
     WHERE relnamespace = $1::regnamespace AND relkind = 'r' AND relname <> ALL ($2)
       AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     GROUP BY relname ORDER BY relname`,
    quoted(schema),
    BOOKKEEPING,
  );
}

/** For a LOCK statement. */
export async function allTablesOf(session: pg.Client, schemas: string[]): Promise<string> {
  const tables: string[] = [];
  for (const schema of schemas) {
    for (const { name } of await tablesOf(session, schema)) tables.push(quoted(schema, name));
  }
  return tables.join(', ');
}

/** Sequences ignore the snapshot, and so are at least as far on as any row in it. */
export async function describe(session: pg.Client, { name, migrations }: Installed): Promise<SchemaManifest> {
  const sequences = await rowsOf<SchemaManifest['sequences'][number]>(
    session,
    `SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
     WHERE schemaname = $1 AND last_value IS NOT NULL AND sequencename <> 'migrations_id_seq' ORDER BY 1`,
    name,
  );
  return { name, migrations: [...migrations.keys()], tables: await tablesOf(session, name), sequences };
}

/** The table and its columns, as COPY takes them. */
export function copied(schema: string, { name, columns }: Table): string {
  return `${quoted(schema, name)} (${columns.map((column) => quoted(column.name)).join(', ')})`;
}

export async function useSchema(session: pg.Client, schema: string): Promise<void> {
  await session.query(`SET LOCAL search_path = ${quoted(schema)}`);
}
