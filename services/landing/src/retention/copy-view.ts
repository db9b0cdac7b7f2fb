import type { CopyView } from '@landfall/contracts';
import type { Entry } from '../line/submission.entity';
import { retainedIn } from '../publication/landing-record';

export function copyViewOf(entry: Pick<Entry, 'state' | 'landing' | 'turnUntil'>): CopyView | null {
  const record = retainedIn(entry);
  if (record?.phase !== 'awaiting-judgment' || !entry.state.startsWith('awaiting_')) return null;
  const { kind, questions } = record.continuation;
  return {
    state: 'awaiting_judgment',
    kind,
    commit: record.commit,
    checkpoints: questions.map(({ checkpoint }) => checkpoint),
    turn_until: entry.turnUntil?.toISOString() ?? null,
  };
}
