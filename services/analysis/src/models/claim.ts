import { setTimeout as delay } from 'node:timers/promises';
import {
  type Actor,
  type Answer,
  type Job,
  operations,
  type Refusal,
  refuse,
  type Requests,
  type Usage,
} from '@landfall/contracts';
import type { Messenger } from '@landfall/platform';
import { z } from 'zod';

type OnJob = `analysis.${'ls' | 'search' | 'read' | 'renew' | 'release' | 'submit'}`;

const OUTAGE_TRIES = 5;
const LONGEST_FAILURE = 1000;

/** One job in the driver's hands: its calls to the service, its lease, and what it has cost. */
export class Claim {
  /** Aborts once the job is no longer this claim's to do, or the driver is stopping. */
  readonly signal: AbortSignal;
  private readonly lost = new AbortController();
  private readonly heartbeat: NodeJS.Timeout;
  private readonly usage = { calls: 0, input_tokens: 0, output_tokens: 0 } satisfies Usage;
  private model: string | undefined;
  private renewedAt = Date.now();

  constructor(
    private readonly messenger: Messenger,
    readonly job: Job,
    private readonly holder: Actor,
    stopping: AbortSignal,
  ) {
    this.signal = AbortSignal.any([stopping, this.lost.signal]);
    this.heartbeat = setInterval(() => void this.renew(), job.lease.ms / 3);
  }

  /** The input is checked as the gateway would check it. A short outage, such as a replica's death, is sat out. */
  async ask<Name extends OnJob>(name: Name, fields: object): Answer<Name> {
    const parsed = operations[name].input.safeParse({ ...fields, job: this.job.id });
    if (!parsed.success) return refuse('invalid_arguments', z.prettifyError(parsed.error));
    const request = { actor: this.holder, input: parsed.data } as Requests[Name]['request'];
    for (let tries = 1; ; tries++) {
      const outcome = await (this.messenger.ask(name, request) as Answer<Name>);
      if (outcome.ok || !isOutage(outcome) || tries === OUTAGE_TRIES || this.signal.aborted) return outcome;
      await delay(this.job.lease.ms / 3 / OUTAGE_TRIES);
    }
  }

  /** Reports one call of a model. If that reaches a cap, the claim is lost. */
  async spend(model: string, tokens: { input: number; output: number }): Promise<void> {
    this.model = model;
    this.usage.calls++;
    this.usage.input_tokens += tokens.input;
    this.usage.output_tokens += tokens.output;
    await this.renew();
  }

  submit(answer: unknown): Answer<'analysis.submit'> {
    return this.ask('analysis.submit', { answer, ...this.spent() });
  }

  async release(failure?: string): Promise<void> {
    if (this.lost.signal.aborted) return;
    const text = failure?.slice(0, LONGEST_FAILURE).replace(/[\p{Cc}\p{Cs}]+/gu, ' ');
    await this.ask('analysis.release', { failure: text, ...this.spent() });
  }

  close(): void {
    clearInterval(this.heartbeat);
  }

  private async renew(): Promise<void> {
    const renewed = await this.ask('analysis.renew', this.spent());
    if (renewed.ok) this.renewedAt = Date.now();
    // Past the lease, another replica may have the job, and nobody is counting what this one spends.
    else if (!isOutage(renewed) || Date.now() - this.renewedAt > this.job.lease.ms) this.lost.abort();
  }

  private spent(): { usage: Usage } {
    return { usage: { ...this.usage, model: this.model } };
  }
}

function isOutage({ error }: Refusal): boolean {
  return error.code === 'unavailable';
}
