import type { EffortView } from '@landfall/contracts';
import { count, shortId, step, succeed } from '@landfall/contracts/plain';
import type { Remote } from '../checkout/place';
import { everyPage } from '../server/pages';
import { type Reply, shown } from '../terminal/reply';
import { indented, noticeLines, paint, table } from '../terminal/style';

export async function fleet({ server, repository }: Remote): Promise<Reply> {
  const listed = await everyPage('efforts', (page) => server.call('fleet', { repository, ...page }));
  if (!listed.ok) return listed;
  const next = listed.data.efforts.length === 0 ? [step(['start', 'NAME'], 'to make an effort')] : listed.next;
  return shown(
    succeed({ repository, ...listed.data, route: 'none' }, next),
    ({ repository: name, trunk, efforts, notices }) => [
      `${paint.bold(name)} · ${trunk.branch} at ${shortId(trunk.commit)} · ${count(efforts.length, 'effort')}`,
      ...noticeLines(notices),
      ...(efforts.length > 0 ? indented(table(efforts.map(rowOf), ['EFFORT', 'AGENT', 'NEXT', 'STATE'])) : []),
    ],
  );
}

function rowOf(view: EffortView): string[] {
  return [view.effort, view.agent, view.route === 'none' ? paint.dim('-') : paint.cyan(view.route), stateOf(view)];
}

function stateOf({ gate, submission }: EffortView): string {
  if (gate && gate.commit !== submission?.commit) return gate.state === 'proven' ? 'proven' : `gate ${gate.state}`;
  if (!submission) return 'open';
  const { state, landed_as, code } = submission;
  return `${state} ${paint.dim(landed_as ? `as ${shortId(landed_as)}` : (code ?? ''))}`;
}
