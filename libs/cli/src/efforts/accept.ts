import { shortId } from '@landfall/contracts/plain';
import { dirtyTree } from '../checkout/checkout';
import { findEffort } from '../checkout/place';
import type { Server } from '../server/server';
import { type Reply, shown } from '../terminal/reply';
import { Deadline, type WaitOptions } from '../waiting/deadline';
import { endingLines } from '../waiting/ending';
import { type Ended, follow } from '../waiting/follow';
import { isSubmitted } from './standing';

export interface AcceptOptions extends WaitOptions {
  message?: string;
  confirmed?: boolean;
}

export async function accept({ message, confirmed, wait }: AcceptOptions): Promise<Reply> {
  const found = await findEffort();
  if (!found.ok) return found;
  const { server, repository, effort, head: commit, checkout } = found.data;
  const subject = { repository, effort, commit };

  if (checkout.changes.length > 0) {
    const known = await server.call('status', subject);
    if (!known.ok) return known;
    if (!isSubmitted(known.data.effort, commit)) return dirtyTree(checkout.changes, 'done');
  }

  // The first call does not wait, so that a server that is down can be told from one that restarts mid-landing.
  const submit = (caller: Server): Promise<Ended> =>
    caller.call('accept', { ...subject, message, confirmed, wait_ms: 0 });
  const first = confirmed
    ? await (await import('../server/authority')).asOwner(server, `Land ${effort} at ${shortId(commit)}?`, submit)
    : await submit(server);
  const deadline = new Deadline({ wait });
  return shown(await follow(first, { server, deadline, awaited: { ...subject, operation: 'accept' } }), endingLines);
}
