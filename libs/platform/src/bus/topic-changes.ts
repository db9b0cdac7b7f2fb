import { EventEmitter } from 'node:events';
import type { Messenger } from './messenger';

/** A waiter reads again this often even without a signal, in case one was lost. */
const REREAD_MS = 5000;
const STOPPING = 'stopping';

/** Tells every replica that stored state has changed, and lets a caller wait until it has. */
export class TopicChanges {
  private readonly heard = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly signal: 'landing.changed' | 'analysis.changed',
    private readonly messenger: Messenger,
    private readonly stopping: AbortSignal,
  ) {
    stopping.addEventListener('abort', () => this.heard.emit(STOPPING));
  }

  /** Call it after the commit: whoever wakes will read the database. */
  announce(...topics: string[]): void {
    if (topics.length > 0) this.messenger.signal(this.signal, { topics: [...new Set(topics)] });
  }

  hear(topics: string[]): void {
    for (const topic of topics) this.heard.emit(topic);
  }

  /** Reads now and after each change, until a reading is `enough` or time is up. Gives the last reading. */
  async watch<Reading>(
    topics: string[],
    waitMs: number,
    read: () => Promise<Reading>,
    enough: (reading: Reading) => boolean,
  ): Promise<Reading> {
    const deadline = Date.now() + waitMs;
    let changed = (): void => undefined;
    const listener = (): void => changed();
    for (const topic of [...topics, STOPPING]) this.heard.on(topic, listener);
    try {
      for (;;) {
        // Armed before the read, so that a change during the read is not missed.
        const change = new Promise<void>((resolve) => (changed = resolve));
        const reading = await read();
        const left = deadline - Date.now();
        if (enough(reading) || left <= 0 || this.stopping.aborted) return reading;
        const timer = setTimeout(listener, Math.min(left, REREAD_MS));
        await change;
        clearTimeout(timer);
      }
    } finally {
      for (const topic of [...topics, STOPPING]) this.heard.off(topic, listener);
    }
  }
}
