import { type Entry, PREFIXES, type RecordVerification, type SourceRecord } from '@landfall/contracts';
import type { Resolver } from '../resolver';
import type { Inspection } from './inspection';
import { inspectVerification } from './verification';

export function inspectRecords(inspection: Inspection, records: SourceRecord[], prefix: string): void {
  inspection.ids('records', records, prefix);
  for (const [index, record] of records.entries()) {
    const problem = faultOf(record);
    inspection.demand('records', problem === undefined, `records[${index}]`, problem ?? '');
  }
}

function faultOf({ kind, status, citations, searched }: SourceRecord): string | undefined {
  if (status === 'withdrawn') return undefined;
  if ((kind === 'absence') !== (status === 'absent')) return 'An absence, and only an absence, has the status absent.';
  if (kind === 'absence') return searched?.length ? undefined : 'An absence must say where it searched.';
  return citations?.length === 0 ? 'A record needs at least one citation.' : undefined;
}

/** `resolver` must know these entries. Their places are their ids, since they may be from any round. */
export function inspectEntries(inspection: Inspection, entries: Entry[], resolver: Resolver): void {
  for (const entry of entries) {
    const standing = entry.kind === 'conflict' ? entry.records : entry.kind === 'superseded' ? entry.by : [];
    for (const id of entry.kind === 'conflict' ? standing : [entry.record, ...standing]) {
      const status = resolver.record(id)?.record.status;
      const problem = status ? `${id} is withdrawn, so this entry cannot rest on it.` : `No report declares ${id}.`;
      inspection.demand(
        'references',
        status !== undefined && !(status === 'withdrawn' && standing.includes(id)),
        entry.id,
        problem,
      );
    }
    inspection.demand('ids', new Set(standing).size === standing.length, entry.id, 'It names a record twice.');
    if (entry.kind !== 'superseded') continue;
    const circular = resolver.successorsOf(entry.record).includes(entry.record);
    inspection.demand('supersession', !circular, entry.id, `${entry.record} would come to supersede itself.`);
  }
}

export function inspectEntryIds(inspection: Inspection, list: string, entries: Entry[]): void {
  inspection.ids(list, entries, PREFIXES.entry);
}

export function inspectRecordVerification(
  inspection: Inspection,
  judged: RecordVerification,
  resolver: Resolver,
): void {
  const { verdicts, blockers, limits } = judged;
  const declared = resolver.records.map(({ record }) => record.id);
  inspection.eachOnce(
    'verdicts',
    'verdicts',
    verdicts.map(({ record }) => record),
    declared,
    'a declared record',
  );
  inspectVerification(inspection, judged, 'record-verification', resolver);

  const addressable = [...new Set(resolver.records.map(({ analyst }) => analyst)), 'reconciliation'];
  for (const [index, { member, records }] of blockers.entries()) {
    const at = `blockers[${index}]`;
    const known = inspection.demand(
      'references',
      addressable.includes(member),
      `${at}.member`,
      `Choose from ${addressable.join(', ')}.`,
    );
    for (const id of known && member !== 'reconciliation' ? records : []) {
      const analyst = resolver.record(id)?.analyst ?? member;
      inspection.demand(
        'references',
        analyst === member,
        at,
        `${analyst} declared ${id}, so only ${analyst} can correct it.`,
      );
    }
  }

  const blocked = new Set(blockers.flatMap(({ records }) => records));
  const mustBeBlocked = new Set(
    blockers.flatMap(({ member, records }) => (member === 'reconciliation' ? [] : records)),
  );
  const limited = new Set(limits.flatMap(({ records }) => records));
  for (const [index, { record, verdict }] of verdicts.entries()) {
    const demand = (holds: boolean, problem: string): boolean =>
      inspection.demand('verdicts', holds, `verdicts[${index}]`, problem);
    if (verdict === 'blocked') demand(blocked.has(record), `${record} is blocked, so a blocker must name it.`);
    else if (mustBeBlocked.has(record)) demand(false, `A blocker names ${record}, so its verdict must be blocked.`);
    else if (verdict === 'limited') demand(limited.has(record), `${record} is limited, so a limit must name it.`);
    else if (verdict === 'supported')
      demand(!limited.has(record), `A limit names ${record}, so its verdict must be limited.`);
  }
}
