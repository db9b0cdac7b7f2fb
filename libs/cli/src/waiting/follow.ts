import type { Input, Landed, Proven } from '@landfall/contracts';
import { type Outcome, type Refusal, refuse, step } from '@landfall/contracts/plain';
import type { Server } from '../server/server';
import { interrupted } from '../program/interruption';
import { openProgress } from '../terminal/live';
import type { Deadline } from './deadline';

export type Ended = Outcome<Proven | Landed>;

type Awaited = Omit<Input<'await'>, 'wait_ms' | 'seen'>;

export interface Watch {
  server: Server;
  deadline: Deadline;
  awaited: Omit<Awaited, 'checkout'>;
  /** Called afresh before every call, because a gate counts only while the checkout stays as it was. */
  readCheckout?: () => Promise<Outcome<Awaited['checkout']>>;
}

/** Sees an operation through from the server's first answer, showing its progress, until it ends or time runs out. */
export async function follow(first: Ended, { server, deadline, awaited, readCheckout }: Watch): Promise<Ended> {
  if (!isPending(first)) return first;
  const display = await openProgress();
  try {
    let latest: Ended = first;
    for (let confirming = false; isPending(latest);) {
      const progress: Refusal['data']['progress'] = latest.data.progress;
      // A green gate is confirmed however late it is, but only once.
      if (deadline.passed && (confirming || progress?.state !== 'passed')) return latest;
      confirming = progress?.state === 'passed';
      if (progress && !confirming) display.show(progress);

      // The first call and the confirming one already read the checkout on either side of a lone job.
      const watchesCheckout = progress?.operation === 'done' && progress.jobs.length > 1;
      const seen = display.live || watchesCheckout ? progress?.mark : undefined;
      latest = await deadline.patiently(async (): Promise<Ended> => {
        const checkout = await readCheckout?.();
        if (checkout?.ok === false) return checkout;
        return server.call('await', { ...awaited, checkout: checkout?.data, wait_ms: deadline.waitMs, seen });
      });
      if (interrupted.aborted && !latest.ok) return leftRunning(progress);
    }
    return latest;
  } finally {
    display.close();
  }
}

export function isPending(outcome: Outcome<unknown>): outcome is Refusal & { error: { code: 'pending' } } {
  return !outcome.ok && outcome.error.code === 'pending';
}

function leftRunning(progress: Refusal['data']['progress']): Refusal {
  const message = `Stopped waiting. The ${progress?.operation === 'accept' ? 'landing' : 'gate'} goes on without you.`;
  return refuse('pending', message, [step(['await'], 'to wait for its outcome'), step(['cancel'], 'to stop it')], {
    progress,
  });
}
