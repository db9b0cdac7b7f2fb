import type { ProgressView } from '@landfall/contracts';
import { jobLines, progressLine } from './jobs';
import { say } from './reply';
import { isWatched, paint } from './style';
import { defused } from './text';

export interface ProgressDisplay {
  /** It wants to hear of every change, not only of the outcome. */
  live: boolean;
  show(progress: ProgressView): void;
  close(): void;
}

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;

export async function openProgress(): Promise<ProgressDisplay> {
  return isWatched() ? redrawn() : logged();
}

function logged(): ProgressDisplay {
  let last = '';
  return {
    live: false,
    show(progress): void {
      const line = progressLine(progress);
      if (line !== last) say((last = line));
    },
    close: () => undefined,
  };
}

async function redrawn(): Promise<ProgressDisplay> {
  const { createLogUpdate } = await import('log-update');
  // Hiding the cursor would install signal handlers that exit before a lease has been released.
  const screen = createLogUpdate(process.stderr, { showCursor: true });
  let latest: ProgressView | undefined;
  const draw = (): void => {
    if (!latest) return;
    const spinner = paint.cyan(SPINNER.charAt(Math.floor(Date.now() / FRAME_MS) % SPINNER.length));
    screen([`${spinner} ${progressLine(latest)}`, ...jobLines(latest.jobs, spinner)].join('\n'));
  };
  const frames = setInterval(draw, FRAME_MS);
  return {
    live: true,
    show(progress): void {
      latest = defused(progress);
      draw();
    },
    close(): void {
      clearInterval(frames);
      screen.clear();
    },
  };
}
