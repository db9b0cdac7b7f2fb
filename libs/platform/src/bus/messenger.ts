import {
  type Outcome,
  refuse,
  type RequestName,
  type Requests,
  type SignalName,
  type Signals,
  step,
  subjectOf,
} from '@landfall/contracts';
import type { OnApplicationShutdown } from '@nestjs/common';
import type { ClientProxy } from '@nestjs/microservices';
import { filter, firstValueFrom, timeout } from 'rxjs';
import { currentTrace, log, traced } from '../process';
import { refuseIfOversized } from './message-size';
import { DEAD_AFTER_MS, PULSE } from './pulse';

/** How one service reaches another. */
export class Messenger implements OnApplicationShutdown {
  constructor(private readonly client: ClientProxy) {}

  /** The trace travels in the request itself, and so over either adapter. */
  ask<Name extends RequestName>(
    name: Name,
    request: Requests[Name]['request'],
  ): Promise<Outcome<Requests[Name]['reply']>> {
    return traced(`ask ${name}`, { kind: 'client' }, () =>
      this.send(name, { ...request, traceparent: currentTrace() }),
    );
  }

  signal<Name extends SignalName>(name: Name, payload: Signals[Name]): void {
    this.client.emit(subjectOf(name), payload).subscribe({
      error: (err: unknown) => log.warn({ err, signal: name }, 'A signal was lost'),
    });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.client.close();
  }

  private async send<Name extends RequestName>(name: Name, request: object): Promise<Outcome<Requests[Name]['reply']>> {
    const oversized = refuseIfOversized(request, 'request');
    if (oversized) return oversized;
    try {
      const reply = this.client.send<Outcome<Requests[Name]['reply']> | typeof PULSE>(subjectOf(name), request);
      return await firstValueFrom(
        reply.pipe(
          timeout(DEAD_AFTER_MS),
          filter((each) => each !== PULSE),
        ),
      );
    } catch (err) {
      log.warn({ err, request: name }, 'A request on the bus went unanswered');
      return refuse('unavailable', `The service behind ${name} did not answer. Nothing is lost: try again.`, [
        step(['doctor'], 'if it goes on'),
      ]);
    }
  }
}
