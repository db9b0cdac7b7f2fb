import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { type Outcome, refuse, step } from '@landfall/contracts/plain';
import { tether } from '@landfall/tether';

/** One run of the CLI. A process of its own gives each call its own folder, and the very result that a shell gets. */
export class Invocation extends EventEmitter<{ said: [] }> {
  readonly outcome: Promise<Outcome<unknown>>;
  /** The last line of its progress. */
  latest = '';
  private readonly interruption = new AbortController();

  constructor(cli: string, args: string[], checkout: string) {
    super();
    this.outcome = this.run(cli, args, checkout).catch((error: unknown) =>
      refuse('unavailable', `The command gave no result (${String(error)}). Your commits are untouched.`, [
        step(['doctor'], 'to see what is wrong'),
      ]),
    );
  }

  /** As Ctrl-C would: it lets go of what it holds, and whatever the server is doing goes on. */
  interrupt(): void {
    this.interruption.abort();
  }

  private async run(cli: string, args: string[], cwd: string): Promise<Outcome<unknown>> {
    // It must have no terminal, since a confirmation typed at one unlocks the local admin token.
    const child = spawn(process.execPath, [cli, '--json', ...args], { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
    tether(child, 'TERM');
    this.interruption.signal.addEventListener('abort', () => child.kill());
    createInterface(child.stderr).on('line', (line) => {
      this.latest = line;
      this.emit('said');
    });
    const [printed] = await Promise.all([text(child.stdout), once(child, 'close')]);
    return JSON.parse(printed) as Outcome<unknown>;
  }
}
