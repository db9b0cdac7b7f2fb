import {
  type JobView,
  type Landed,
  type Outcome,
  type ProgressView,
  type Proven,
  type Refusal,
  refuse,
  routeSteps,
  step,
  succeed,
} from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Changes } from '../changes/changes.service';
import { topics } from '../changes/topics';
import { digest } from '../gates/definition';
import { GateKeeper } from '../gates/gate-keeper.service';
import type { Gate } from '../gates/gate.entity';
import { Gates } from '../gates/gates.service';
import { jobCounts } from '../gates/job-views';
import { Boards } from '../line/boards.service';
import { stopOf } from '../line/refusals';
import type { Submission } from '../line/submission.entity';
import { Submissions } from '../line/submissions.service';
import type { Effort } from './effort.entity';

export interface Patience {
  wait_ms: number;
  seen?: string;
}

/** Holds a call until its operation has an outcome, its progress has moved on from `seen`, or its time is up. */
@Injectable()
export class Waiting {
  constructor(
    private readonly database: Database,
    private readonly gates: Gates,
    private readonly gateKeeper: GateKeeper,
    private readonly submissions: Submissions,
    private readonly boards: Boards,
    private readonly changes: Changes,
  ) {}

  async forGate(effort: Effort, { id }: Gate, patience: Patience): Promise<Outcome<Proven>> {
    const gate = await this.until(effort, patience, {
      read: async () => (await this.database.sql<Gate>`SELECT * FROM gates WHERE id = ${id}`)[0] as Gate,
      ended: ({ state }) => state !== 'running',
      progress: (running) => this.progressOfGate(running),
    });
    if (gate.state === 'proven') {
      return succeed(
        {
          operation: 'done',
          effort: effort.name,
          commit: gate.commit,
          advice: gate.fired.filter(({ mode }) => mode === 'advise'),
          ...jobCounts(gate.jobs),
        },
        routeSteps.accept,
      );
    }
    if (!gate.refusal) return pending(await this.progressOfGate(gate));
    await this.gates.markDelivered(gate);
    return gate.refusal;
  }

  async forSubmission(effort: Effort, { id }: Submission, patience: Patience): Promise<Outcome<Landed>> {
    const submission = await this.until(effort, patience, {
      read: () => this.submissions.get(id),
      ended: (each) => each.outcome !== null || stopOf(each) !== null,
      progress: (queued) => this.progressOfSubmission(queued),
    });
    const stop = stopOf(submission);
    if (stop) return stop;
    if (!submission.outcome) return pending(await this.progressOfSubmission(submission));
    if (!submission.outcome.ok) await this.submissions.markDelivered(submission);
    return submission.outcome;
  }

  /** The jobs of the effort's latest operation. */
  async jobsOf(effort: Effort): Promise<{ ended: boolean; jobs: JobView[] }> {
    const submission = effort.operation === 'accept' ? await this.submissions.latest(effort) : undefined;
    if (submission?.outcome) return { ended: true, jobs: submission.outcome.data.jobs ?? [] };
    if (submission) {
      return {
        ended: stopOf(submission) !== null,
        jobs: (await this.progressOfSubmission(submission)).jobs,
      };
    }
    const gate = await this.gates.latest(effort);
    return { ended: gate?.state !== 'running', jobs: gate ? (await this.progressOfGate(gate)).jobs : [] };
  }

  private async until<Row>(
    effort: Effort,
    { wait_ms, seen }: Patience,
    operation: { read(): Promise<Row>; ended(row: Row): boolean; progress(row: Row): Promise<ProgressView> },
  ): Promise<Row> {
    const watched = [topics.effort(effort.id), ...(seen === undefined ? [] : [topics.progress(effort.repository)])];
    const read = async (): Promise<{ row: Row; news: boolean }> => {
      const row = await operation.read();
      return {
        row,
        news: operation.ended(row) || (seen !== undefined && (await operation.progress(row)).mark !== seen),
      };
    };
    return (await this.changes.watch(watched, wait_ms, read, ({ news }) => news)).row;
  }

  private async progressOfGate(gate: Gate): Promise<ProgressView> {
    const facts = { operation: 'done', commit: gate.commit, place: null } as const;
    if (gate.state === 'running')
      return marked({ ...facts, state: 'gating', ...(await this.gateKeeper.progressOf(gate)) });
    return marked({ ...facts, state: 'passed', waits_on: 'one more call, to confirm the checkout', jobs: gate.jobs });
  }

  private async progressOfSubmission(submission: Submission): Promise<ProgressView> {
    return marked({ operation: 'accept', commit: submission.commit, ...(await this.boards.progressOf(submission)) });
  }
}

function marked(progress: Omit<ProgressView, 'mark'>): ProgressView {
  return { ...progress, mark: digest(progress).slice(0, 16) };
}

function pending(progress: ProgressView): Refusal {
  const what = progress.operation === 'done' ? 'The gate' : 'The landing';
  return refuse(
    'pending',
    `${what} is still going. It waits on ${progress.waits_on}.`,
    [step(['await'], 'for the outcome')],
    {
      progress,
    },
  );
}
