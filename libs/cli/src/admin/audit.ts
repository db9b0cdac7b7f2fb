import type { AuditEntry } from '@landfall/contracts';
import { step } from '@landfall/contracts/plain';
import { type Reply, shown } from '../terminal/reply';
import { paint, table } from '../terminal/style';
import { administer } from './administer';

export interface AuditOptions {
  repo?: string;
  actor?: string;
  operation?: string;
  outcome?: string;
  since?: number;
  before?: number;
  limit: number;
}

const LONGEST_DETAIL = 120;

export async function readAudit(options: AuditOptions): Promise<Reply> {
  const { repo: repository, actor, operation, outcome, before, limit } = options;
  const since =
    options.since === undefined ? undefined : new Date(Math.max(Date.now() - options.since, 0)).toISOString();
  const read = await administer((admin) =>
    admin.call('admin.audit', { repository, actor, operation, outcome, since, before, limit }),
  );
  if (!read.ok) return read;
  const oldest = read.data.next_offset === null ? undefined : read.data.entries.at(-1);
  const next = oldest
    ? [step(['admin', 'audit', ...flagsOf({ ...options, before: oldest.id })], 'for earlier entries')]
    : [];
  return shown({ ...read, next }, ({ entries }) =>
    table(entries.map(rowOf), ['ID', 'AT', 'WHO', 'OPERATION', 'REPOSITORY', 'OUTCOME', 'DETAIL']),
  );
}

function flagsOf({ repo, actor, operation, outcome, since, before, limit }: AuditOptions): string[] {
  const flags = { repo, actor, operation, outcome, since: since && `${since / 1000}s`, limit, before };
  return Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}=${value}`]));
}

function rowOf({
  id,
  at,
  actor,
  role,
  relayed,
  operation,
  repositories,
  outcome,
  input,
  result,
}: AuditEntry): string[] {
  const detail = Object.entries({ ...input, ...result })
    .filter(([field]) => field !== 'repository' && field !== 'wait_ms')
    .map(([field, value]) => `${field}=${JSON.stringify(value)}`)
    .join(' ');
  return [
    String(id),
    at,
    `${actor} (${role}${relayed ? ', relaying' : ''})`,
    operation,
    repositories?.join(', ') ?? '',
    outcome === 'ok' ? outcome : paint.yellow(outcome ?? 'unknown'),
    detail.length > LONGEST_DETAIL ? `${detail.slice(0, LONGEST_DETAIL)}…` : detail,
  ];
}
