import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { BoundaryVerb } from '@landfall/contracts';
import type { Outcome } from '@landfall/contracts/plain';
import type { Remote } from '../checkout/place';
import { interrupted } from '../program/interruption';

const RELEASE_TIMEOUT_MS = 3000;

/** Does `work` while holding the effort's boundary under a lease, which is released however the work ends. */
export async function withBoundary<Data>(
  { server, repository, effort }: Pick<Remote, 'server' | 'repository'> & { effort: string },
  verb: BoundaryVerb,
  work: (lease: string) => Promise<Outcome<Data>>,
): Promise<Outcome<Data>> {
  const held = { repository, effort, lease: randomUUID() };
  // This must get through after an interruption. If it fails, the lease lapses by itself.
  const release = (): Promise<unknown> =>
    server.client.call('boundary.release', held, { signal: AbortSignal.timeout(RELEASE_TIMEOUT_MS) });

  const taken = await server.call('boundary.acquire', {
    ...held,
    verb,
    process: `process ${process.pid} on ${hostname()}`,
  });
  if (!taken.ok) {
    // The server may have granted a request whose answer was cut off.
    if (interrupted.aborted) await release();
    return taken;
  }
  const renewals = setInterval(() => void server.call('boundary.renew', held), taken.data.lease_ms / 3);
  try {
    return await work(held.lease);
  } finally {
    clearInterval(renewals);
    await release();
  }
}
