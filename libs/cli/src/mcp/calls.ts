import { type Outcome, refuse, step } from '@landfall/contracts/plain';
import { duration } from '../program/declaration';
import { Invocation } from './invocation';
import { argumentsFor, type Tool, type ToolInput } from './tools';

export interface Caller {
  /** Aborted if the call is cancelled. */
  signal: AbortSignal;
  report(message: string): void;
}

const HEARTBEAT_MS = 5000;
/** How long a command may overrun its own `--wait`, to give a `pending` that says more than ours can. */
const OVERRUN_MS = 8000;
/** A result that nobody comes back for soon no longer describes the checkout. A test's may not even a moment later. */
const UNCLAIMED_MS = 60_000;

/** Answers every call in time. A command that needs longer goes on, and the same call made again attaches to it. */
export class Calls {
  private readonly running = new Set<Invocation>();
  private readonly unanswered = new Map<string, Invocation>();

  constructor(
    private readonly cli: string,
    private readonly longestWaitMs: number,
  ) {}

  async answer(tool: Tool, input: ToolInput, caller: Caller): Promise<Outcome<unknown>> {
    const waits = tool.waits && (tool.waitsUnasked || input.wait !== undefined);
    const args = argumentsFor(tool, waits ? { ...input, wait: this.shortened(input.wait) } : input);
    const key = JSON.stringify([input.checkout, args]);
    const invocation = this.unanswered.get(key) ?? this.begin(args, input.checkout);
    this.unanswered.delete(key);

    const outcome = await attend(invocation, caller, this.longestWaitMs + (tool.waits ? OVERRUN_MS : 0));
    if (outcome) return outcome;
    // Left alone, it would hold the effort's boundary for a caller who has gone.
    if (caller.signal.aborted && tool.waits) invocation.interrupt();
    else this.keep(key, invocation, caller.signal.aborted || tool.name === 'test' ? 0 : UNCLAIMED_MS);
    const message = `${tool.words.join(' ')} is still running. ${invocation.latest}`.trim();
    return refuse('pending', message, [step(argumentsFor(tool, input), 'as the same tool call, to go on waiting')]);
  }

  async close(): Promise<void> {
    for (const invocation of this.running) invocation.interrupt();
    await Promise.all([...this.running].map(({ outcome }) => outcome));
  }

  private begin(args: string[], checkout: string): Invocation {
    const invocation = new Invocation(this.cli, args, checkout);
    this.running.add(invocation);
    void invocation.outcome.then(() => this.running.delete(invocation));
    return invocation;
  }

  private keep(key: string, invocation: Invocation, msAfterEnd: number): void {
    this.unanswered.set(key, invocation);
    const forget = (): boolean => this.unanswered.get(key) === invocation && this.unanswered.delete(key);
    void invocation.outcome.then(() => setTimeout(forget, msAfterEnd).unref());
  }

  /** A wait that is no duration is passed on, for the CLI to refuse in its own words. */
  private shortened(wait: unknown): unknown {
    try {
      if (typeof wait === 'string' && duration(wait) <= this.longestWaitMs) return wait;
    } catch {
      return wait;
    }
    return `${this.longestWaitMs}ms`;
  }
}

/** Passes on progress until the command ends. It gives nothing if the time runs out or the caller leaves first. */
async function attend(invocation: Invocation, caller: Caller, ms: number): Promise<Outcome<unknown> | undefined> {
  if (caller.signal.aborted) return undefined;
  const report = (): void => caller.report(invocation.latest || 'Working');
  const heartbeat = setInterval(report, HEARTBEAT_MS);
  let timer: NodeJS.Timeout | undefined;
  const givenUp = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
    caller.signal.addEventListener('abort', () => resolve(undefined));
  });
  invocation.on('said', report);
  try {
    return await Promise.race([invocation.outcome, givenUp]);
  } finally {
    invocation.off('said', report);
    clearInterval(heartbeat);
    clearTimeout(timer);
  }
}
