import type { EffortView, InboxItem, JournalEntry, TrunkView } from '@landfall/contracts';
import { worktreesOf } from '../checkout/worktrees';
import { runningIn } from '../journal/running';
import { listDecisions } from '../judgments/inbox';
import { listFleet } from '../repository/fleet';
import { checkoutOf, type Venue } from '../sessions/venue';

export interface Row {
  effort: string;
  /** Absent for a worktree that the server has not heard of. */
  view?: EffortView;
  /** Absent if its checkout is on another machine. */
  path?: string;
  decision?: InboxItem;
  running: JournalEntry[];
}

export interface Survey {
  repository?: string;
  trunk?: TrunkView;
  notices: string[];
  /** Those that wait for a decision come first. */
  rows: Row[];
}

/** The fleet and this clone's worktrees together. Without the server, only the worktrees. */
export async function survey({ git, remote }: Venue): Promise<Survey> {
  const reached = remote.ok ? remote.data : undefined;
  const [worktrees, fleet, inbox, running] = await Promise.all([
    worktreesOf(git),
    remote.ok ? listFleet(remote.data) : remote,
    reached && listDecisions(reached),
    reached ? runningIn(reached) : [],
  ]);
  const { trunk, efforts, notices } = fleet.ok
    ? fleet.data
    : { trunk: undefined, efforts: [], notices: [`Only this clone's worktrees are listed. ${fleet.error.message}`] };
  const decisions = inbox?.ok ? inbox.data.decisions : [];
  const local = worktrees.flatMap(({ branch, prunable }) =>
    branch && !prunable && branch !== trunk?.branch ? branch : [],
  );
  const names = new Set([...[...decisions, ...efforts].map(({ effort }) => effort), ...local]);

  const rows = [...names].map(async (effort): Promise<Row> => {
    const view = efforts.find((each) => each.effort === effort);
    return {
      effort,
      view,
      path: await checkoutOf(effort, worktrees, view?.checkout),
      decision: decisions.find((each) => each.effort === effort),
      running: running.filter((each) => each.effort === effort),
    };
  });
  return { repository: reached?.repository, trunk, notices, rows: await Promise.all(rows) };
}
