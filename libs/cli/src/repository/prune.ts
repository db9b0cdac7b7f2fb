import { count, succeed } from '@landfall/contracts/plain';
import { findPlace } from '../checkout/place';
import { runDespiteRaces, worktreesOf } from '../checkout/worktrees';
import { type Reply, shown } from '../terminal/reply';
import { headline, indented } from '../terminal/style';

export async function prune(): Promise<Reply> {
  const found = await findPlace();
  if (!found.ok) return found;
  const { git, server, repository } = found.data;
  const pruned = await server.call('prune', { repository });
  if (!pruned.ok) return pruned;
  const gone = (await worktreesOf(git)).filter(({ prunable }) => prunable).map(({ path }) => path);
  await runDespiteRaces(git, ['worktree', 'prune']);
  return shown(succeed({ ...pruned.data, worktrees: gone }), ({ objects, retained, worktrees }) => [
    headline(
      `Deleted ${count(objects, 'unneeded object')}, and forgot ${count(worktrees.length, 'deleted worktree')}.`,
    ),
    ...indented(worktrees),
    ...(retained > 0 ? [`Kept ${count(retained, 'composition')} awaiting a decision.`] : []),
  ]);
}
