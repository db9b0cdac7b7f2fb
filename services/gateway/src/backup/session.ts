import { type Outcome, refuse } from '@landfall/contracts';
import pg from 'pg';

export const DATABASE_URL = Symbol('database URL');

export function quoted(...names: string[]): string {
  return names.map((name) => pg.escapeIdentifier(name)).join('.');
}

export async function rowsOf<Row extends object>(
  session: pg.Client,
  sql: string,
  ...values: unknown[]
): Promise<Row[]> {
  return (await session.query<Row>(sql, values)).rows;
}

/**
 * Runs a backup or a restore, one at a time across the replicas, on a connection of its own. Closing that rolls back
 * whatever was not committed and drops its locks. It may idle while objects are copied, which the pool's may not.
 */
export async function inOwnSession<Value>(
  url: string,
  work: (session: pg.Client) => Promise<Outcome<Value>>,
): Promise<Outcome<Value>> {
  const session = new pg.Client({
    connectionString: url,
    application_name: 'landfall-backup',
    options:
      '-c idle_in_transaction_session_timeout=0 -c statement_timeout=0 -c datestyle=ISO -c intervalstyle=postgres',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
  });
  // A lost connection also fails the next query, and both kinds of work end with one.
  session.on('error', () => undefined);
  await session.connect();
  try {
    const alone = await rowsOf(session, `SELECT WHERE pg_try_advisory_lock(hashtextextended('backup or restore', 0))`);
    if (alone.length > 0) return await work(session);
    return refuse('unavailable', 'A backup or a restore is running already. Nothing was changed: try again after it.');
  } finally {
    await session.end();
  }
}
