import { log, within } from '../process';

/** Runs one pass at a time for each key. Any number of wakes during a pass ask for one more. */
export class Passes {
  private readonly running = new Map<string, Promise<void>>();
  private readonly woken = new Set<string>();
  private readonly timers: NodeJS.Timeout[] = [];
  private stopped = false;

  constructor(
    private readonly name: string,
    private readonly pass: (key: string) => Promise<unknown>,
  ) {}

  wake(key = ''): void {
    if (this.stopped) return;
    this.woken.add(key);
    if (this.running.has(key)) return;
    // A pass works for everyone, so it is no part of the trace of whoever happened to wake it.
    const draining = within(null, () => this.drain(key));
    this.running.set(key, draining);
  }

  every(intervalMs: number): this {
    this.timers.push(setInterval(() => this.wake(), intervalMs));
    return this;
  }

  /** Lets the passes in hand finish, and starts no more. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.timers.forEach(clearInterval);
    await Promise.all(this.running.values());
  }

  private async drain(key: string): Promise<void> {
    // A pass may wake its own key before its first pause, and must then find itself running.
    await Promise.resolve();
    while (this.woken.delete(key) && !this.stopped) {
      await this.pass(key).catch((err: unknown) => log.error({ err, pass: this.name, key }, 'A pass met a fault'));
    }
    this.running.delete(key);
  }
}
