import { log, type Running } from '@landfall/platform/process';

/** What has been started so far. It stops in the reverse order. */
export class Parts implements Running {
  private readonly started: Running[] = [];
  private stopped?: Promise<void>;

  get stopping(): boolean {
    return this.stopped !== undefined;
  }

  add<Part extends Running>(part: Part): Part {
    this.started.push(part);
    return part;
  }

  /** If one fails, this still waits for the rest, so that none is left running unseen. */
  async addTogether(starting: Promise<Running>[]): Promise<void> {
    const outcomes = await Promise.allSettled(starting);
    for (const outcome of outcomes) if (outcome.status === 'fulfilled') this.add(outcome.value);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  stop(): Promise<void> {
    return (this.stopped ??= this.stopEach());
  }

  private async stopEach(): Promise<void> {
    for (const part of this.started.toReversed()) {
      await part.stop().catch((err: unknown) => log.error({ err }, 'A part did not stop cleanly'));
    }
  }
}
