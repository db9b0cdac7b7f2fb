import { randomUUID } from 'node:crypto';
import type { Client } from '@landfall/client';
import type { AnalysisStatus, Input, Job, Output, Result } from '@landfall/contracts';
import { dataOf, type Fleet, until } from '../fleet';
import { type Answer, soundAnswer } from './answers';

/** How a story's workers answer. Where it gives nothing, they answer soundly. */
export type Script = (job: Job, sound: Answer) => Answer | undefined | false;

/** Such as `analyst data 2`, or `record-judge 1`. */
export function stepOf({ role, analyst, round }: Pick<Job, 'role' | 'analyst' | 'round'>): string {
  return [role, analyst, round].filter(Boolean).join(' ');
}

/** Scripted workers on one run. Each job is claimed under a new name. */
export class Crew {
  /** Every job that was claimed, in order. */
  readonly served: Job[] = [];

  constructor(
    private readonly door: Pick<Client, 'call'>,
    readonly run: string,
    private readonly script: Script = () => undefined,
  ) {}

  static async start(
    fleet: Fleet,
    script?: Script,
    options: Omit<Input<'analysis.start'>, 'repository'> = {},
  ): Promise<Crew> {
    const { run } = dataOf(await fleet.api.call('analysis.start', { repository: fleet.repository, ...options }));
    return new Crew(fleet.api, run, script);
  }

  /** Publishes a review, and gives its id. */
  static async publish(
    fleet: Fleet,
    script?: Script,
    options?: Omit<Input<'analysis.start'>, 'repository'>,
  ): Promise<string> {
    const { review, stop } = await (await Crew.start(fleet, script, options)).finish();
    if (!review) throw new Error(`The run did not publish: ${stop?.message}`);
    return review;
  }

  get steps(): string[] {
    return this.served.map(stepOf);
  }

  job(step: string): Job {
    const job = this.served.find((each) => stepOf(each) === step);
    if (!job) throw new Error(`${step} was never served.`);
    return job;
  }

  next(input: Partial<Input<'analysis.next'>> = {}): Promise<Result<Output<'analysis.next'>>> {
    return this.door.call('analysis.next', { run: this.run, worker: `worker-${randomUUID().slice(0, 8)}`, ...input });
  }

  async claim(input?: Partial<Input<'analysis.next'>>): Promise<Job> {
    const { job } = dataOf(await this.next(input));
    this.served.push(job);
    return job;
  }

  answerTo(job: Job): Answer {
    const sound = soundAnswer(job);
    return this.script(job, sound) || sound;
  }

  submit(
    job: Job,
    answer: unknown = this.answerTo(job),
    more: Partial<Input<'analysis.submit'>> = {},
  ): Promise<Result<Output<'analysis.submit'>>> {
    return this.door.call('analysis.submit', { job: job.id, answer, ...more });
  }

  /** Does every job until none is left or, leaving it claimed and unanswered, until the named step. */
  async work(upTo?: string): Promise<Job | undefined> {
    for (;;) {
      const claimed = await this.next();
      if (!claimed.ok && claimed.error.code === 'no_job') return undefined;
      const { job } = dataOf(claimed);
      this.served.push(job);
      if (stepOf(job) === upTo) return job;
      const sent = await this.submit(job);
      if (!sent.ok) throw new Error(`${stepOf(job)}: ${sent.error.message} ${JSON.stringify(sent.data.faults)}`);
    }
  }

  async reach(step: string): Promise<Job> {
    await this.work(step);
    return this.job(step);
  }

  async status(wait_ms = 0): Promise<AnalysisStatus> {
    return dataOf(await this.door.call('analysis.status', { run: this.run, wait_ms }));
  }

  async finish(): Promise<AnalysisStatus> {
    await this.work();
    return until(async () => {
      const status = await this.status(5000);
      return status.ended_at !== null && status;
    });
  }
}
