import type { Database } from './database';

/** A backup holds this advisory lock from before its snapshot until it has read its last object. */
export const BACKUP_LOCK = 'backup';

/**
 * Runs `work` in a transaction during which no backup can begin, or gives nothing if one is running. An object that a
 * row has ever named may be deleted only in here, since a backup's snapshot may still hold that row.
 */
export function unlessBackingUp<Value>(
  database: Database,
  work: (transaction: Database) => Promise<Value>,
): Promise<Value | undefined> {
  return database.transaction(async (transaction) => {
    const [lock] = await transaction.sql<{ free: boolean }>`
      SELECT pg_try_advisory_xact_lock_shared(hashtextextended(${BACKUP_LOCK}, 0)) AS free`;
    return lock?.free ? work(transaction) : undefined;
  });
}
