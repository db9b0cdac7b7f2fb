import type { EffortView, Output } from '@landfall/contracts';
import { count, type Outcome, shortId, step, succeed } from '@landfall/contracts/plain';
import type { Remote } from '../checkout/place';
import { entryTable, runningIn } from '../journal/running';
import { everyPage } from '../server/pages';
import { type Reply, shown } from '../terminal/reply';
import { indented, noticeLines, paint, table } from '../terminal/style';

export function listFleet({ server, repository }: Remote): Promise<Outcome<Omit<Output<'fleet'>, 'next_offset'>>> {
  return everyPage('efforts', (page) => server.call('fleet', { repository, ...page }));
}

export async function fleet(remote: Remote): Promise<Reply> {
  const { repository } = remote;
  const [listed, running] = await Promise.all([listFleet(remote), runningIn(remote)]);
  if (!listed.ok) return listed;
  const next = listed.data.efforts.length === 0 ? [step(['start', 'NAME'], 'to make an effort')] : listed.next;
  return shown(
    succeed({ repository, ...listed.data, running, route: 'none' }, next),
    ({ repository: name, trunk, efforts, notices, running: entries }) => [
      `${paint.bold(name)} · ${trunk.branch} at ${shortId(trunk.commit)} · ${count(efforts.length, 'effort')}`,
      ...noticeLines(notices),
      ...(efforts.length > 0 ? indented(table(efforts.map(rowOf), ['EFFORT', 'AGENT', 'NEXT', 'STATE'])) : []),
      ...(entries.length > 0 ? ['', ...indented(entryTable(entries, true))] : []),
    ],
  );
}

function rowOf(view: EffortView): string[] {
  return [view.effort, view.agent, view.route === 'none' ? paint.dim('-') : paint.cyan(view.route), stateOf(view)];
}

export function stateOf({ gate, submission }: EffortView): string {
  if (gate && gate.commit !== submission?.commit) return gate.state === 'proven' ? 'proven' : `gate ${gate.state}`;
  if (!submission) return 'open';
  const { state, landed_as, code } = submission;
  return `${state} ${paint.dim(landed_as ? `as ${shortId(landed_as)}` : (code ?? ''))}`;
}
