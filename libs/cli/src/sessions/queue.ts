import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { operate } from '../journal/operate';
import type { Reply } from '../terminal/reply';
import { type ChildOptions, runInGroup, type Words } from './child';
import { withoutOwnersToken } from './inheritance';
import { findVenue } from './venue';

export interface QueueOptions extends ChildOptions {
  slots?: number;
}

export async function queue(words: Words, { json, slots = halfTheCores() }: QueueOptions): Promise<Reply> {
  const child = { words, directory: process.cwd(), json };
  // Whatever is in a slot already, a runner's or the queue's, could wait for ever for a second one.
  if (Number(process.env.LANDFALL_SLOT) > 0) return runInGroup(child);

  const venue = await findVenue();
  if (!venue.ok) return venue;
  const { remote, effort } = venue.data;
  if (!remote.ok) return remote;
  const env = await withoutOwnersToken(venue.data);
  // Arguments may hold secrets, and any viewer can read the journal.
  const intent = { verb: 'queue', detail: basename(words[0]), slots } as const;
  return operate({ ...remote.data, effort: effort ?? undefined }, intent, ({ slot }) =>
    runInGroup({ ...child, env: { ...env, LANDFALL_SLOT: String(slot) } }),
  );
}

function halfTheCores(): number {
  return Math.ceil(availableParallelism() / 2);
}
