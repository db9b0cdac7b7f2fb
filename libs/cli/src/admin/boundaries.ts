import type { BoundaryView } from '@landfall/contracts';
import { everyPage } from '../server/pages';
import { type Reply, shown } from '../terminal/reply';
import { headline, paint, table } from '../terminal/style';
import { administer, administerIn, type RepoOption } from './administer';

export async function listBoundaries({ repo: repository }: RepoOption): Promise<Reply> {
  const listed = await administer((admin) =>
    everyPage('boundaries', (page) => admin.call('admin.boundaries', { repository, ...page })),
  );
  return shown(listed, ({ boundaries }) =>
    table(
      boundaries.map((held) => [held.repository, held.effort, held.verb, holderOf(held), held.started_at]),
      ['REPOSITORY', 'EFFORT', 'COMMAND', 'HOLDER', 'SINCE'],
    ),
  );
}

export async function breakBoundary(effort: string, options: RepoOption): Promise<Reply> {
  const outcome = await administerIn(options, (admin, repository) =>
    admin.call('admin.boundaries.break', { repository, effort }),
  );
  return shown(outcome, ({ broken }) => [
    ...broken.map((held) => headline(`Took ${paint.bold(held.effort)} from ${held.verb} (${holderOf(held)}).`)),
    'The server refuses its later requests. Its process was not stopped, and can still change its checkout.',
  ]);
}

function holderOf({ agent, pid, host }: BoundaryView): string {
  return `${agent}, process ${pid} on ${host}`;
}
