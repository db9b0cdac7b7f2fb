import { z } from 'zod';
import { commitId, timestamp } from '../names';
import { nothing, type Operation } from './operation';

export const backupSummary = z.object({
  taken_at: timestamp,
  schemas: z.array(z.string()),
  rows: z.number(),
  objects: z.number(),
  /** Objects that rows named and the store did not have: how many, and the first few. */
  missing: z.number(),
  some_missing: z.array(z.string()),
});
export type BackupSummary = z.infer<typeof backupSummary>;

/** How many, and the first few. */
const efforts = z.object({ count: z.number(), some: z.array(z.string()) });

const reconciliation = z.object({
  repository: z.string(),
  /** The trunk in the backup, and now. */
  from: commitId,
  to: commitId.nullable(),
  /** Submissions that the backup holds as under way, and that had landed since. */
  landed: efforts,
  /** Landings of which the backup knew nothing, now recorded from their signed notes. */
  recovered: efforts,
  /** Submissions that were withdrawn, because their effort has since landed another commit. */
  superseded: efforts,
  /** Landings on the trunk whose note never reached the upstream, and cannot be made again. */
  unsigned: efforts,
  /** Submissions that go on. */
  waiting: z.number(),
  paused: z.string().nullable(),
  /** Why the upstream could not be read. Nothing lands until it has been, which is tried again. */
  trouble: z.string().nullable(),
});
export type Reconciled = z.infer<typeof reconciliation>;

const onServer = { service: 'gateway', role: 'admin', serverWide: true, effect: 'lease', input: nothing } as const;

export const backupOperations = {
  'admin.backup': {
    summary: 'Stream a backup of the whole server, with its signing and encryption keys. Only over HTTP',
    ...onServer,
    bytes: 'response',
    output: backupSummary,
  },
  'admin.restore': {
    summary: 'Restore a backup into this empty server, and reconcile it with git. Only over HTTP',
    ...onServer,
    bytes: 'request',
    output: backupSummary.extend({ migrated: z.array(z.string()), repositories: z.array(reconciliation) }),
  },
} as const satisfies Record<string, Operation>;
