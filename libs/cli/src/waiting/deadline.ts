import { type Outcome, LONGEST_WAIT_MS } from '@landfall/contracts/plain';
import { pause } from '../program/interruption';
import { say } from '../terminal/reply';
import { isWatched } from '../terminal/style';

export interface WaitOptions {
  /** In milliseconds. */
  wait?: number;
}

const UNATTENDED_WAIT_MS = 90_000;
const LONGEST_OUTAGE_MS = 30_000;
const RETRY_MS = 400;

/** How long the caller is willing to wait. */
export class Deadline {
  private readonly end: number;

  constructor({ wait }: WaitOptions) {
    this.end = Date.now() + (wait ?? (process.stdout.isTTY ? Infinity : UNATTENDED_WAIT_MS));
  }

  get passed(): boolean {
    return Date.now() >= this.end;
  }

  /** How long the server may hold the next call. */
  get waitMs(): number {
    return Math.max(0, Math.min(this.end - Date.now(), LONGEST_WAIT_MS));
  }

  /** Repeats a call through a short outage, such as a restart. A mutation must keep one request id throughout. */
  async patiently<Data>(attempt: () => Promise<Outcome<Data>>): Promise<Outcome<Data>> {
    let since: number | undefined;
    for (;;) {
      const outcome = await attempt();
      if (outcome.ok || outcome.error.code !== 'unavailable' || this.passed) return outcome;
      if (since === undefined && !isWatched()) say('The server is unavailable. Trying again.');
      since ??= Date.now();
      if (Date.now() - since > LONGEST_OUTAGE_MS) return outcome;
      await pause(RETRY_MS * (0.5 + Math.random()));
    }
  }
}
