import type { JournalEntry } from '@landfall/contracts';

/** One operation's row in the journal. While its lease stands, it is also the hold on a boundary or a slot. */
export interface Entry {
  id: string;
  /** Its place in the order of arrival. */
  arrival: number;
  repository: string;
  effort: string | null;
  verb: string;
  detail: string | null;
  agent: string;
  host: string;
  pid: number;
  session: string | null;
  /** Set if it holds the boundary. It rises with each new holder, so that an earlier one's write can be refused. */
  fence: number | null;
  wantsSlot: boolean;
  slot: number | null;
  /** `open` means only that nobody has yet found its lease expired. */
  state: 'open' | 'ended' | 'lapsed';
  outcome: string | null;
  exitCode: number | null;
  startedAt: Date;
  /** When its lease runs out, or when it ended. */
  until: Date;
}

export function viewOf(entry: Entry & { live: boolean }): JournalEntry {
  const { id, verb, detail, effort, agent, host, pid, session, slot, outcome, live } = entry;
  const whileLive = entry.wantsSlot && slot === null ? 'waiting' : 'running';
  const afterwards = entry.state === 'ended' ? 'ended' : 'lapsed';
  return {
    ...{ id, verb, detail, effort, agent, host, pid, session, slot, outcome },
    boundary: entry.fence !== null,
    state: live ? whileLive : afterwards,
    exit_code: entry.exitCode,
    started_at: entry.startedAt.toISOString(),
    ended_at: live ? null : entry.until.toISOString(),
  };
}
