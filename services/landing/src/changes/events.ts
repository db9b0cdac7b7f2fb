import type { EventKind } from '@landfall/contracts';
import { type Database, log } from '@landfall/platform';
import { json } from '../storage/storable';

/** Adds to a repository's history, in the transaction that makes the change. */
export async function recordEvents(
  transaction: Database,
  repository: string,
  kind: EventKind,
  events: object[],
): Promise<void> {
  if (events.length === 0) return;
  await transaction.sql`
    INSERT INTO events (repository, kind, data)
    SELECT ${repository}, ${kind}, data FROM jsonb_array_elements(${json(events)}) AS data`;
  for (const event of events) log.info({ repository, kind, event }, 'Recording an event');
}
