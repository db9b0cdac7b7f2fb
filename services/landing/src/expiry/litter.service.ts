import { Database, log, ObjectStore, unlessBackingUp } from '@landfall/platform';
import { Inject, Injectable } from '@nestjs/common';
import { type LandingSettings, SETTINGS } from '../settings';

const OBJECTS_AT_ONCE = 100;

/**
 * Objects that no row names any more. The statement that drops a row adds its key to the table `litter`, so neither a
 * crash nor a backup that holds up the deletion leaves the object behind for good.
 */
@Injectable()
export class Litter {
  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    @Inject(SETTINGS) private readonly settings: LandingSettings,
  ) {}

  /** Deletes an object now or, during a backup, at the first sweep after it. */
  async discard(key: string, database = this.database): Promise<void> {
    const deleted = await unlessBackingUp(database, () => this.objects.delete(key).then(() => true));
    if (!deleted) await database.sql`INSERT INTO litter (key) VALUES (${key}) ON CONFLICT DO NOTHING`;
  }

  /** Deletes one batch of what is due, and gives its size. */
  async clearSome(repository: string): Promise<number> {
    const cleared = await unlessBackingUp(this.database, async (transaction) => {
      const due = await transaction.sql<{ key: string }>`
        UPDATE litter SET due_at = now() + ${this.settings.graceMs} * interval '1 ms' WHERE key = ANY (ARRAY(
          SELECT key FROM litter WHERE repository = ${repository} AND due_at <= now() AND key NOT IN (
            SELECT jsonb_path_query(task, '$.needs[*].key') #>> '{}' FROM runs WHERE repository = ${repository} AND finished_at IS NULL)
          ORDER BY due_at LIMIT ${OBJECTS_AT_ONCE} FOR UPDATE SKIP LOCKED))
        RETURNING key`;
      const deleted = (await Promise.all(due.map(({ key }) => this.attempt(key)))).flat();
      await transaction.sql`DELETE FROM litter WHERE key = ANY (${deleted})`;
      return deleted.length;
    });
    return cleared ?? 0;
  }

  /** One that will not go waits for a later sweep, and holds up no other. */
  private async attempt(key: string): Promise<string[]> {
    try {
      await this.objects.delete(key);
      return [key];
    } catch (err) {
      log.warn({ err, key }, 'An object could not be deleted');
      return [];
    }
  }
}
