import { z } from 'zod';
import { branchName, label, timestamp } from '../names';
import { inRepository, nothing, type Operation, page, paged } from './operation';

const exitStatus = z.number().int().min(0).max(255);

export const journalEntry = z.object({
  id: z.uuid(),
  verb: z.string(),
  /** The script, the jobs or the program that it runs. */
  detail: z.string().nullable(),
  effort: z.string().nullable(),
  agent: z.string(),
  host: z.string(),
  pid: z.number(),
  /** The id of the session that it is, or was run in. */
  session: z.uuid().nullable(),
  boundary: z.boolean(),
  slot: z.number().nullable(),
  /** `waiting` is for a slot. `lapsed` fell silent without saying how it ended. */
  state: z.enum(['waiting', 'running', 'ended', 'lapsed']),
  /** `ok`, or an error code. */
  outcome: z.string().nullable(),
  exit_code: exitStatus.nullable(),
  started_at: timestamp,
  ended_at: timestamp.nullable(),
});
export type JournalEntry = z.infer<typeof journalEntry>;

const byAgent = { service: 'registry', role: 'agent', effect: 'lease' } as const;

/** The holder makes up the lease's id, so that a repeated call finds the same entry. */
const onLease = inRepository.extend({ lease: z.uuid() });

export const journalOperations = {
  'journal.enter': {
    summary: 'Begin an operation, with the boundary or the slot that its policy asks for. A repeat renews its lease',
    ...byAgent,
    input: onLease.extend({
      verb: label,
      detail: label.optional(),
      effort: branchName.optional(),
      host: label,
      pid: z.int32().positive(),
      session: z.uuid().optional(),
      /** How many slots the host has. */
      slots: z.int32().positive().default(1),
    }),
    output: z.object({
      lease_ms: z.number(),
      fence: z.number().nullable(),
      slot: z.number().nullable(),
      /** While it waits for a slot: how many arrived before it, and wait too. */
      ahead: z.number().nullable(),
    }),
  },
  'journal.close': {
    summary: 'Record how an operation ended, and give up what it held',
    ...byAgent,
    input: onLease.extend({ outcome: label, exit_code: exitStatus.optional() }),
    output: nothing,
  },
  progress: {
    summary: 'List the running operations, and then the past ones, newest first',
    service: 'registry',
    role: 'viewer',
    effect: 'read',
    input: inRepository.extend({
      effort: branchName.optional(),
      show: z.enum(['all', 'running']).default('all'),
      ...paged,
    }),
    output: z.object({ operations: z.array(journalEntry), ...page }),
  },
} as const satisfies Record<string, Operation>;
