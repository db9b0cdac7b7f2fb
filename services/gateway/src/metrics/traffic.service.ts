import { isOperation, type Outcome } from '@landfall/contracts';
import { within } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Counter } from 'prom-client';

/** Every request for an operation passes through here, whichever door it came by. */
@Injectable()
export class Traffic {
  readonly requests = new Counter({
    name: 'landfall_requests_total',
    help: 'Requests that this gateway has answered, by operation and outcome.',
    labelNames: ['operation', 'outcome'],
    registers: [],
  });

  async serve(
    name: string,
    traceparent: string | undefined,
    answer: () => Promise<Outcome<unknown>>,
  ): Promise<Outcome<unknown>> {
    let outcome: Outcome<unknown> | undefined;
    try {
      return (outcome = await within(traceparent, answer));
    } finally {
      this.requests.inc({
        operation: isOperation(name) ? name : 'unknown',
        outcome: outcome?.ok ? 'ok' : (outcome?.error.code ?? 'unavailable'),
      });
    }
  }
}
