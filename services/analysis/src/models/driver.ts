import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { LONGEST_WAIT_MS } from '@landfall/contracts';
import { log, type Messenger, type Running } from '@landfall/platform';
import { Claim } from './claim';
import type { ModelSettings } from './settings';

const OUTAGE_PAUSE_MS = 1000;

/** A worker like any other, which claims the jobs of the runs that asked for a model. */
export class ModelDriver implements Running {
  private readonly stopping = new AbortController();
  private readonly working = new Set<Promise<void>>();

  constructor(
    private readonly messenger: Messenger,
    private readonly settings: ModelSettings,
  ) {
    void this.poll();
  }

  /** It does not wait for the poll in flight. A job that this brings too late to give back is free when its lease ends. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.working);
    await this.messenger.onApplicationShutdown();
  }

  private async poll(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      // Every claim has a fresh context, and so a name of its own: it may judge what another claim wrote.
      const worker = `model-${randomBytes(4).toString('hex')}`;
      const request = { worker, lease_ms: this.settings.leaseMs, wait_ms: LONGEST_WAIT_MS };
      const next = await this.messenger.ask('analysis.next-for-model', request);
      if (next.ok) {
        const work = this.work(new Claim(this.messenger, next.data.job, next.data.holder, signal));
        this.working.add(work);
        void work.then(() => this.working.delete(work));
      } else if (next.error.code !== 'no_job' && !signal.aborted) await delay(OUTAGE_PAUSE_MS);
      while (this.working.size >= this.settings.jobs) await Promise.race(this.working);
    }
  }

  private async work(claim: Claim): Promise<void> {
    const { run, role } = claim.job;
    try {
      if (claim.signal.aborted) return await claim.release();
      // The SDK is loaded for the first job, and not at start-up.
      const { converse } = await import('./conversation');
      const ending = await converse(claim, this.settings);
      if (ending.failure) log.warn({ run, role, failure: ending.failure }, 'A model failed at a job');
      if (!ending.accepted) await claim.release(ending.failure);
    } catch (err) {
      log.error({ err, run, role }, 'The model driver met a fault');
      await claim.release("The model driver met a fault, which the server's log describes.");
    } finally {
      claim.close();
    }
  }
}
