import type { Limits, Signals } from '@landfall/contracts';
import { Controller, Inject, Injectable } from '@nestjs/common';
import { Hears } from './bus/handlers';

/** The limits that hold now. The object changes in place, so read a limit where it is used. */
export const LIMITS = Symbol('limits');

/** Lays the limits that an admin has stored over those of this service's environment. */
@Injectable()
export class LiveLimits {
  readonly configured: Readonly<Limits>;
  private readAt = 0;

  constructor(@Inject(LIMITS) private readonly limits: Limits) {
    this.configured = { ...limits };
  }

  /** Several gateways send these, so an older reading may arrive after a newer one. */
  take({ stored, readAt }: Signals['limits.stored']): void {
    if (readAt < this.readAt) return;
    this.readAt = readAt;
    Object.assign(this.limits, this.configured, stored);
  }
}

@Controller()
export class LimitsListener {
  constructor(private readonly live: LiveLimits) {}

  @Hears('limits.stored')
  hear(reading: Signals['limits.stored']): void {
    this.live.take(reading);
  }
}
