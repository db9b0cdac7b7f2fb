import type { RunnerView } from '@landfall/contracts';
import { everyPage } from '../server/pages';
import { type Reply, shown } from '../terminal/reply';
import { table } from '../terminal/style';
import { administer } from './administer';

export async function listRunners(): Promise<Reply> {
  return shown(
    await administer((admin) => everyPage('runners', (page) => admin.call('admin.runners', page))),
    runnerLines,
  );
}

export async function markRunner(mark: 'drain' | 'undrain', name: string): Promise<Reply> {
  return shown(await administer((admin) => admin.call(`admin.runners.${mark}`, { name })), runnerLines);
}

function runnerLines({ runners }: { runners: RunnerView[] }): string[] {
  return table(
    runners.map(({ name, state, drained, busy, slots, labels, repositories, seen_at }) => [
      name,
      state === 'gone' && drained ? 'gone, drained' : state,
      `${busy}/${slots}`,
      labels.join(', '),
      repositories?.join(', ') ?? 'all',
      seen_at,
    ]),
    ['NAME', 'STATE', 'BUSY', 'LABELS', 'REPOSITORIES', 'LAST SEEN'],
  );
}
