import { z } from 'zod';
import { limitName } from '../limits';
import { branchName, label, plainName, timestamp } from '../names';
import { role } from '../roles';
import { journalEntry } from './journal';
import { onEffort, type Operation, page, paged } from './operation';

const runnerView = z.object({
  name: z.string(),
  labels: z.array(z.string()),
  /** Null for all of them. */
  repositories: z.array(z.string()).nullable(),
  environment: z.string(),
  slots: z.number(),
  /** How many jobs it is running. */
  busy: z.number(),
  /** A `draining` runner takes no more jobs, and is `drained` once those in hand have ended. */
  state: z.enum(['ready', 'draining', 'drained', 'gone']),
  /** It outlasts a restart of the runner. */
  drained: z.boolean(),
  seen_at: timestamp,
});
export type RunnerView = z.infer<typeof runnerView>;

const boundaryView = journalEntry.extend({ repository: z.string(), effort: branchName });
export type BoundaryView = z.infer<typeof boundaryView>;

const limitView = z.object({
  name: limitName,
  value: z.number(),
  source: z.enum(['default', 'environment', 'stored']),
  variable: z.string(),
});
export type LimitView = z.infer<typeof limitView>;

const auditEntry = z.object({
  id: z.number(),
  at: timestamp,
  actor: z.string(),
  role,
  token_id: z.string(),
  operation: z.string(),
  /** Those that it concerns. Null for the server as a whole. */
  repositories: z.array(z.string()).nullable(),
  /** What was asked, less its secrets. */
  input: z.record(z.string(), z.unknown()),
  /** An agent said that an owner had consented. */
  relayed: z.boolean(),
  /** `ok`, or an error code. Null if the call has not ended, or its gateway died: it may have taken effect. */
  outcome: z.string().nullable(),
  /** What names the thing that it made or acted on, such as a token's id. */
  result: z.record(z.string(), z.string()),
});
export type AuditEntry = z.infer<typeof auditEntry>;

const reads = { role: 'admin', effect: 'read' } as const;
const changes = { role: 'admin', effect: 'mutation' } as const;

/** Without one, every repository that the token reaches. */
const anyRepository = z.strictObject({ repository: plainName.optional() });

const onRunner = {
  service: 'landing',
  ...changes,
  input: z.strictObject({ name: label }),
  output: z.object({ runners: z.array(runnerView) }),
} as const;

const onLimits = { service: 'gateway', serverWide: true } as const;

export const adminOperations = {
  'admin.runners': {
    summary: "List the runners that work only within this token's repositories",
    service: 'landing',
    ...reads,
    input: z.strictObject(paged),
    output: z.object({ runners: z.array(runnerView), ...page }),
  },
  'admin.runners.drain': { summary: 'Let a runner finish its jobs, and give it no more', ...onRunner },
  'admin.runners.undrain': { summary: 'Give jobs to a drained runner again', ...onRunner },
  'admin.boundaries': {
    summary: 'List the commands that hold a boundary, oldest first',
    service: 'registry',
    ...reads,
    input: anyRepository.extend(paged),
    output: z.object({ boundaries: z.array(boundaryView), ...page }),
  },
  'admin.boundaries.break': {
    summary: "Take an effort's boundary from its holders, whose later requests are refused",
    service: 'registry',
    ...changes,
    input: onEffort,
    output: z.object({ broken: z.array(boundaryView) }),
  },
  'admin.prune': {
    summary: 'Prune one repository, or all that this token reaches',
    service: 'landing',
    ...changes,
    input: anyRepository,
    output: z.object({ repositories: z.number(), objects: z.number(), retained: z.number() }),
  },
  'admin.limits': {
    summary: 'List the limits, and where each value comes from',
    ...onLimits,
    ...reads,
    input: z.strictObject(paged),
    output: z.object({ limits: z.array(limitView), ...page }),
  },
  'admin.limits.set': {
    summary: 'Store a limit, which then holds on every service in place of its variable',
    ...onLimits,
    ...changes,
    input: z.strictObject({ name: limitName, value: z.int().positive() }),
    output: limitView,
  },
  'admin.limits.reset': {
    summary: 'Forget a stored limit, so that its variable or its default holds again',
    ...onLimits,
    ...changes,
    input: z.strictObject({ name: limitName }),
    output: limitView,
  },
  'admin.audit': {
    summary: "Read the log of admins' actions and owners' decisions, newest first",
    service: 'gateway',
    ...reads,
    input: anyRepository.extend({
      actor: label.optional(),
      /** A name, or the start of one up to a dot. */
      operation: label.optional(),
      /** `ok`, an error code, or `refused` for any code but `pending`. */
      outcome: plainName.optional(),
      since: timestamp.optional(),
      /** An entry's id. New entries shift offsets, and do not shift this. */
      before: z.coerce.number<number>().int().positive().optional(),
      ...paged,
    }),
    output: z.object({ entries: z.array(auditEntry), ...page }),
  },
} as const satisfies Record<string, Operation>;
