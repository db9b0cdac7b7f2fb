import type { EffortView } from '@landfall/contracts';
import { isUnderWay, shortId, succeed } from '@landfall/contracts/plain';
import { findPlace } from '../checkout/place';
import { listFleet } from '../repository/fleet';
import { type Reply, shown } from '../terminal/reply';
import { marks, paint, table } from '../terminal/style';
import { entryTable } from './running';

/** A gate or a landing. These go on at the server, whether or not any command waits for them. */
interface UnderWay {
  effort: string;
  operation: 'done' | 'accept';
  commit: string;
  summary: string;
}

export async function progress({ all, limit }: { all?: boolean; limit: number }): Promise<Reply> {
  const found = await findPlace();
  if (!found.ok) return found;
  const { server, repository, checkout } = found.data;
  const fleet = await listFleet(found.data);
  if (!fleet.ok) return fleet;
  const effort = all || checkout.branch === fleet.data.trunk.branch ? null : checkout.branch;
  const listed = await server.call('progress', { repository, effort: effort ?? undefined, limit });
  if (!listed.ok) return listed;

  const { operations, total } = listed.data;
  const under_way = fleet.data.efforts.filter((each) => effort === null || each.effort === effort).flatMap(underWayIn);
  return shown(succeed({ repository, effort, under_way, operations, total }), (data) => [
    ...table(data.under_way.map(rowOf)),
    ...(under_way.length > 0 ? [''] : []),
    ...(total > 0 ? entryTable(data.operations, effort === null) : ['The journal holds nothing yet.']),
    ...(total > limit ? [paint.dim(`  and ${total - limit} earlier`)] : []),
  ]);
}

function underWayIn({ effort, gate, submission }: EffortView): UnderWay[] {
  const found: UnderWay[] = [];
  if (gate?.state === 'running') found.push({ effort, operation: 'done', commit: gate.commit, summary: 'on a runner' });
  if (submission && isUnderWay(submission.state)) {
    found.push({ effort, operation: 'accept', commit: submission.commit, summary: submission.summary });
  }
  return found;
}

function rowOf({ effort, operation, commit, summary }: UnderWay): string[] {
  const doing = operation === 'done' ? 'Gating' : 'Landing';
  return [`${marks.waiting} ${doing} ${paint.bold(effort)} at ${shortId(commit)}`, paint.dim(summary)];
}
