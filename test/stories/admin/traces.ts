import type { World } from '../../harness/story';

/** All that the services have logged, and every row of every table, with its bytes as text. */
export async function everythingKept(world: World): Promise<string> {
  const tables = (await world.query(
    `SELECT format('SELECT t::text FROM %I.%I t', schemaname, tablename) AS query FROM pg_tables
     WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`,
  )) as { query: string }[];
  const rows = JSON.stringify(await world.query(tables.map(({ query }) => query).join(' UNION ALL ')));
  return (
    world.deployment.log() + rows.replace(/\\x([0-9a-f]+)/g, (_, hex: string) => Buffer.from(hex, 'hex').toString())
  );
}
