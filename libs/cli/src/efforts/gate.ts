import { randomUUID } from 'node:crypto';
import type { Input, TrunkView } from '@landfall/contracts';
import { type Outcome, uploadKey } from '@landfall/contracts/plain';
import { packOf } from '@landfall/snapshots';
import type { Remote } from '../checkout/place';
import { obtainTrunk } from '../checkout/trunk';
import type { Deadline } from '../waiting/deadline';
import type { Ended } from '../waiting/follow';

type Request = Pick<Input<'done'>, 'effort' | 'commit' | 'rerun' | 'checkout' | 'lease' | 'met' | 'unmet'>;

/** Asks for a commit's gate, sending the commit only if the server lacks it. It does not wait for the jobs. */
export async function openGate(remote: Remote, request: Request, deadline: Deadline): Promise<Ended> {
  const { server, repository } = remote;
  const ask = (pack?: string): Promise<Ended> => {
    const requestId = randomUUID();
    return deadline.patiently(() => server.call('done', { repository, ...request, pack, wait_ms: 0 }, requestId));
  };
  const first = await ask();
  if (first.ok || first.error.code !== 'pack_required' || !first.data.trunk) return first;
  const { trunk } = first.data;
  const sent = await deadline.patiently(() => sendCommit(remote, request.commit, trunk));
  return sent.ok ? ask(sent.data.key) : sent;
}

async function sendCommit(remote: Remote, commit: string, trunk: TrunkView): Promise<Outcome<{ key: string }>> {
  const base = await obtainTrunk(remote, trunk);
  if (!base.ok) return base;
  return remote.server.upload(uploadKey(remote.repository, randomUUID()), packOf(remote.git, commit, [trunk.commit]));
}
