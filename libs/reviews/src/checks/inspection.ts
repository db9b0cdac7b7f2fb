import type { Fault } from '@landfall/contracts';
import { z } from 'zod';

/** Every deterministic check, and what its passing shows. */
export const CHECKS = {
  shape: 'Each member has the fields of its type, and no others',
  ids: "Each id is used once, and begins with its author's letters",
  records: 'Each record has a status that suits its kind, and a citation or, for an absence, a search',
  references: 'Each id that is referred to exists, and is of a kind that may be named there',
  citations: 'Each citation names lines of the frozen source, and those lines hold its words',
  quotations: 'No worker typed a passage in quotation marks or a block of code',
  supersession: 'No record supersedes itself, directly or in turn',
  verdicts: 'The record judge gave each record one verdict, which agrees with its blockers and limits',
  axes: "The profile gives each of the method's axes one of its values, and cites records for it",
  coverage: 'The synthesis cites every unresolved conflict and every limit of the record judge',
  answers: 'Each blocker was answered, and nothing of an earlier round was dropped in silence',
  judgments: 'No judge has a blocker left, and none found a record fault that would mislead',
  independence: 'No judge has the name of a worker that wrote what it judged',
} as const;
export type Check = keyof typeof CHECKS;

/** Collects every fault, and counts each question asked, so that an account of it can hold only what really ran. */
export class Inspection {
  constructor(
    readonly faults: Fault[] = [],
    readonly counts = new Map<Check, number>(),
    private readonly member = '',
  ) {}

  /** The same inspection, with its places inside one member. */
  of(member: string): Inspection {
    return new Inspection(this.faults, this.counts, `${member}: `);
  }

  demand(check: Check, holds: boolean, at: string, problem: string | (() => string)): boolean {
    this.counts.set(check, (this.counts.get(check) ?? 0) + 1);
    if (!holds) this.faults.push({ at: this.member + at, problem: typeof problem === 'string' ? problem : problem() });
    return holds;
  }

  shape<Value>(schema: z.ZodType<Value>, value: unknown): value is Value {
    const issues = schema.safeParse(value).error?.issues ?? [];
    for (const { path, message } of issues)
      this.demand('shape', false, z.core.toDotPath(path) || 'the answer', message);
    return issues.length === 0 && this.demand('shape', true, '', '');
  }

  /** The items of one list, which must have distinct ids that begin with `prefix`. */
  ids(list: string, items: { id: string }[], prefix: string): void {
    const seen = new Set<string>();
    for (const [index, { id }] of items.entries()) {
      const problem = seen.has(id) ? `${id} is used twice.` : `Ids here are ${prefix}-1, ${prefix}-2 and so on.`;
      this.demand('ids', !seen.has(id) && String(id).startsWith(`${prefix}-`), `${list}[${index}].id`, problem);
      seen.add(id);
    }
  }

  /** `named` must hold each of `wanted` once, and nothing else. */
  eachOnce(check: Check, at: string, named: string[], wanted: string[], noun: string): void {
    for (const each of new Set([...wanted, ...named])) {
      const times = named.filter((name) => name === each).length;
      if (wanted.includes(each)) this.demand(check, times === 1, at, `${each} must be here once, not ${times} times.`);
      else this.demand(check, false, at, `${each} is not ${noun}.`);
    }
  }
}
