import type { EventKind } from '@landfall/contracts';
import { type Database, log } from '@landfall/platform';
import { json } from '../storage/storable';
import { newsOf } from '../webhooks/news';

/** Adds to a repository's history, and to its webhooks' deliveries, in the transaction that makes the change. */
export async function recordEvents(
  transaction: Database,
  repository: string,
  kind: EventKind,
  events: object[],
): Promise<void> {
  if (events.length === 0) return;
  const news = events.flatMap((event) => newsOf(repository, kind, event));
  await transaction.sql`
    WITH owed AS (
      INSERT INTO deliveries (webhook, type, data)
      SELECT id, type, data FROM jsonb_to_recordset(${json(news)}) AS news (type text, data jsonb)
      JOIN webhooks ON repository = ${repository} AND type = ANY (events))
    INSERT INTO events (repository, kind, data)
    SELECT ${repository}, ${kind}, data FROM jsonb_array_elements(${json(events)}) AS data`;
  for (const event of events) log.info({ repository, kind, event }, 'Recording an event');
}
