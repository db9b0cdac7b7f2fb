import { shortId } from '@landfall/contracts/plain';
import { findPlace } from '../checkout/place';
import { asOwner } from '../server/authority';
import { type Reply, shown } from '../terminal/reply';
import { headline, paint } from '../terminal/style';

export interface Approval {
  effort: string;
  commit: string;
}

export async function approve(approvals: Approval[]): Promise<Reply> {
  const found = await findPlace();
  if (!found.ok) return found;
  const { server, repository } = found.data;
  const question = `Approve ${approvals.map(({ effort, commit }) => `${effort}@${shortId(commit)}`).join(', ')}?`;
  const decided = await asOwner(server, question, (owner) => owner.call('approve', { repository, approvals }));
  return shown(decided, ({ approved }) =>
    approved.map(({ effort, commit }) => headline(`Approved ${paint.bold(effort)} at ${shortId(commit)}`)),
  );
}
