import type { RunView } from '@landfall/contracts';
import { paint } from '../terminal/style';
import { linesOf, plainText } from '../terminal/text';

type Seen = Pick<RunView, 'run' | 'job' | 'state' | 'output' | 'output_length'>;

export function hasEnded(run: Pick<RunView, 'state'> | undefined): boolean {
  return run?.state === 'passed' || run?.state === 'failed';
}

/** Turns repeated readings of the ends of some logs into one stream of whole lines, each under its job's name. */
export class LogTail {
  private readonly printed = new Map<number, number>();

  newsOf(run: Seen): string {
    const { job, output, output_length } = run;
    const before = this.printed.get(run.run) ?? 0;
    // A run that was given out again starts its output afresh.
    const unseen = before > output_length ? output_length : output_length - before;
    const available = output.slice(Math.max(0, output.length - unseen));
    const ready = hasEnded(run) ? available : available.slice(0, available.lastIndexOf('\n') + 1);
    if (ready === '') return '';
    this.printed.set(run.run, output_length - (available.length - ready.length));

    const missed = unseen - available.length;
    const gap = missed > 0 ? [`[${missed} characters went by: landfall logs --run ${run.run}]`] : [];
    const name = paint.dim(`${plainText(job)} │`);
    return [...gap, ...linesOf(plainText(ready))].map((line) => `${name} ${line}\n`).join('');
  }
}
