import type { JournalEntry } from '@landfall/contracts';
import type { Remote } from '../checkout/place';
import { everyPage } from '../server/pages';
import { marks, paint, table } from '../terminal/style';
import { spanOf } from '../terminal/text';

/** What runs on one effort, or on all. It only adds to a view, so a registry that is away gives nothing. */
export async function runningIn({ server, repository }: Remote, effort?: string): Promise<JournalEntry[]> {
  const listed = await everyPage('operations', (page) =>
    server.briefly().call('progress', { repository, effort, show: 'running', ...page }),
  );
  return listed.ok ? listed.data.operations : [];
}

export function nameOf({ verb, detail }: JournalEntry): string {
  return detail === null ? verb : `${verb} ${detail}`;
}

export function runningLine(entry: JournalEntry): string {
  const facts = [entry.agent, `process ${entry.pid} on ${entry.host}`, lengthOf(entry), stateOf(entry)];
  return `${nameOf(entry)} ${paint.dim(`· ${facts.filter((fact) => fact !== 'running').join(' · ')}`)}`;
}

export function entryTable(entries: JournalEntry[], withEfforts: boolean): string[] {
  const rows = entries.map((entry) => [
    `${markOf(entry)} ${nameOf(entry)}`,
    ...(withEfforts ? [entry.effort ?? paint.dim('-')] : []),
    entry.agent,
    paint.dim(`${entry.pid} on ${entry.host}`),
    lengthOf(entry),
    stateOf(entry),
  ]);
  return table(rows, ['  OPERATION', ...(withEfforts ? ['EFFORT'] : []), 'BY', 'PROCESS', 'TIME', 'STATE']);
}

function markOf({ ended_at, outcome }: JournalEntry): string {
  if (ended_at === null) return marks.waiting;
  if (outcome === 'pending' || outcome?.startsWith('awaiting_')) return marks.note;
  return outcome === 'ok' ? marks.good : marks.bad;
}

function lengthOf({ started_at, ended_at }: JournalEntry): string {
  return spanOf((ended_at === null ? Date.now() : Date.parse(ended_at)) - Date.parse(started_at));
}

function stateOf({ state, boundary, slot, outcome, exit_code, ended_at }: JournalEntry): string {
  if (ended_at !== null) {
    const how = exit_code === null ? (outcome ?? 'lapsed') : `exited with ${exit_code}`;
    return `${how} ${paint.dim(`${spanOf(Date.now() - Date.parse(ended_at))} ago`)}`;
  }
  if (state === 'waiting') return 'waits for a slot';
  if (slot !== null) return `in slot ${slot}`;
  return boundary ? 'holds the boundary' : 'running';
}
