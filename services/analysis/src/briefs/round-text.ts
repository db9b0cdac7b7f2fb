import { type Evidence, Resolver } from '@landfall/reviews';
import { createPatch, OMIT_HEADERS } from 'diff';
import type { Reply } from '../plan/answers';
import type { Addressed, History } from '../plan/history';
import type { Loop } from '../plan/step';
import { type Beside, citationLines, inline, recordLines } from './evidence-text';
import { profileLines, reconciliationLines, reportLines, synthesisLines } from './member-text';

export function blockerLines(
  { id, member, records, problem, citations }: Addressed,
  beside: Beside,
  reply?: Reply,
): string[] {
  return [
    `# ${id}, to ${member}${records.length > 0 ? `, on ${records.join(', ')}` : ''}`,
    `Problem: ${inline(problem)}`,
    ...citationLines(citations, beside),
    ...(reply ? [`Answered as ${reply.outcome}: ${inline(reply.reason)}`] : []),
    '',
  ];
}

/** Each blocker, followed by the records that it names as they stand, beside their source. */
export function packetLines(blockers: Addressed[], evidence: Evidence, beside: Beside): string[] {
  const resolver = new Resolver(evidence);
  return blockers.flatMap((blocker) => [
    ...blockerLines(blocker, beside),
    ...blocker.records.flatMap((id) => resolver.record(id) ?? []).flatMap((record) => recordLines(record, beside)),
  ]);
}

/** What this round has changed so far in each member of the loop. No worker is trusted to say. */
export function differenceLines(loop: Loop, history: History, round: number): string[] {
  const before = textsOf(loop, history.upTo(loop, round - 1));
  const closed = loop.name === 'records' ? history.answersOf('reconciler')[round - 1]?.close : [];
  const differences = [...textsOf(loop, history)].flatMap(([member, lines]) => {
    const [old, current] = [before.get(member) ?? [], lines].map((each) => `${each.join('\n')}\n`) as [string, string];
    if (old === current) return [`# ${member} is unchanged`, ''];
    return [
      `# ${member}`,
      ...createPatch(member, old, current, undefined, undefined, { context: 8, headerOptions: OMIT_HEADERS }).split(
        '\n',
      ),
    ];
  });
  return [...differences, ...(closed ?? []).map(({ id, reason }) => `Closed ${id}: ${inline(reason)}`)];
}

function textsOf(loop: Loop, history: History): Map<string, string[]> {
  const { profile, synthesis } = history.members();
  if (loop.name === 'profile') return new Map([['profile', profile ? profileLines(profile) : []]]);
  if (loop.name === 'synthesis') return new Map([['synthesis', synthesis ? synthesisLines(synthesis) : []]]);
  const { reports, reconciliation } = history.records();
  return new Map([
    ...history.analysts.map((analyst) => [analyst, reportLines({ reports }, analyst)] as const),
    ['reconciliation', reconciliationLines({ reports, reconciliation })],
  ]);
}
