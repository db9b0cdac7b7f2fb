import { shortId } from '@landfall/contracts/plain';
import { findEffort } from '../checkout/place';
import { type Reply, shown } from '../terminal/reply';
import { headline, paint } from '../terminal/style';

export async function cancel(): Promise<Reply> {
  const found = await findEffort();
  if (!found.ok) return found;
  const { server, repository, effort } = found.data;
  return shown(await server.call('cancel', { repository, effort }), (data) => {
    const what = data.cancelled === 'done' ? 'gate' : 'landing';
    return [headline(`Stopped the ${what} of ${paint.bold(data.effort)} at ${shortId(data.commit)}`)];
  });
}

export async function withdraw(): Promise<Reply> {
  const found = await findEffort();
  if (!found.ok) return found;
  const { server, repository, effort } = found.data;
  return shown(await server.call('withdraw', { repository, effort }), (data) => [
    headline(`Withdrew ${paint.bold(data.effort)} at ${shortId(data.commit)}. Its Proof stands.`),
  ]);
}
