import type { Entry, Limit, Members, SourceRecord } from '@landfall/contracts';

/** The members that exist so far. A published set has them all. */
export type Evidence = Pick<Members, 'reports'> & Partial<Members>;

export const JUDGMENTS = ['record-verification', 'profile-verification', 'synthesis-verification'] as const;
export type Judgment = (typeof JUDGMENTS)[number];

/** A reason not to take a record at its word. `by` is the entry or the limit that gives it, if there is one. */
export interface Mark {
  kind: 'withdrawn' | 'superseded' | 'qualified' | 'disputed' | 'limited' | 'faulted';
  by: string | null;
  text: string;
}

export interface ResolvedRecord {
  kind: 'record';
  record: SourceRecord;
  analyst: string;
  marks: Mark[];
}

export type Resolved =
  ResolvedRecord | { kind: 'entry'; entry: Entry } | { kind: 'limit'; limit: Limit; judgment: Judgment };

/** One row of the amendment index. `current` are the records that stand in this one's place, if it is superseded. */
export interface Amendment {
  record: string;
  kind: 'superseded' | 'qualified' | 'disputed';
  entry: string;
  current: string[];
}

/** What an id means, with all that later members say of it. Every reader of records asks here. */
export class Resolver {
  readonly records: ResolvedRecord[];
  private readonly entries: Entry[];
  private readonly items = new Map<string, Resolved>();

  constructor(evidence: Evidence) {
    this.entries = evidence.reconciliation?.entries ?? [];
    this.records = Object.entries(evidence.reports).flatMap(([analyst, { records }]) =>
      records.map((record): ResolvedRecord => ({ kind: 'record', record, analyst, marks: [] })),
    );
    for (const resolved of this.records) {
      const { id, status, statement } = resolved.record;
      this.items.set(id, resolved);
      if (status === 'withdrawn') this.mark([id], { kind: 'withdrawn', by: null, text: statement });
    }
    for (const entry of this.entries) {
      this.items.set(entry.id, { kind: 'entry', entry });
      this.mark(recordsOf(entry), { kind: markOf(entry), by: entry.id, text: entry.text });
    }
    for (const judgment of JUDGMENTS) {
      for (const limit of evidence[judgment]?.limits ?? []) {
        this.items.set(limit.id, { kind: 'limit', limit, judgment });
        // A later judge's limit is on the use made of a record, and not on the record.
        if (judgment === 'record-verification')
          this.mark(limit.records, { kind: 'limited', by: limit.id, text: limit.text });
      }
    }
    for (const { record, problem } of evidence['synthesis-verification']?.record_faults ?? []) {
      this.mark([record], { kind: 'faulted', by: null, text: problem });
    }
  }

  resolve(id: string): Resolved | undefined {
    return this.items.get(id);
  }

  record(id: string): ResolvedRecord | undefined {
    const resolved = this.items.get(id);
    return resolved?.kind === 'record' ? resolved : undefined;
  }

  /** Every record that supersedes this one, directly or in turn. In a cycle, it is among them. */
  successorsOf(id: string): string[] {
    const reached = new Set(this.supersedersOf(id));
    for (const each of reached) for (const next of this.supersedersOf(each)) reached.add(next);
    return [...reached];
  }

  /** The records that stand in this one's place. None, unless it is superseded. */
  currentFor(id: string): string[] {
    return this.successorsOf(id).filter((each) => this.supersedersOf(each).length === 0);
  }

  amendments(): Amendment[] {
    return this.entries.flatMap((entry) =>
      recordsOf(entry).map((record) => ({
        record,
        kind: markOf(entry),
        entry: entry.id,
        current: entry.kind === 'superseded' ? this.currentFor(record) : [],
      })),
    );
  }

  private supersedersOf(id: string): string[] {
    return this.entries.flatMap((entry) => (entry.kind === 'superseded' && entry.record === id ? entry.by : []));
  }

  private mark(ids: string[], mark: Mark): void {
    for (const id of ids) this.record(id)?.marks.push(mark);
  }
}

/** The records that an entry amends or disputes. */
export function recordsOf(entry: Entry): string[] {
  return entry.kind === 'conflict' ? entry.records : [entry.record];
}

function markOf({ kind }: Entry): Amendment['kind'] {
  return kind === 'conflict' ? 'disputed' : kind;
}
