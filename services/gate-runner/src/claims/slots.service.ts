import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { Client } from '@landfall/client';
import { log } from '@landfall/platform/process';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Host } from '../environment/host';
import { type RunnerSettings, SETTINGS } from '../settings';
import { backOffMs, pause } from './pause';
import { RunService } from './run.service';

/** On stopping, running jobs get this long to end by themselves, and the server this long to answer. */
const GRACE_MS = 5000;
const FAREWELL_MS = 2000;

/** Keeps each slot claiming runs, one at a time, until the runner stops. */
@Injectable()
export class SlotsService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly instance = randomUUID();
  private readonly claiming = new AbortController();
  private slots: Promise<void>[] = [];

  constructor(
    @Inject(SETTINGS) private readonly settings: RunnerSettings,
    private readonly client: Client,
    private readonly host: Host,
    private readonly runs: RunService,
  ) {}

  onApplicationBootstrap(): void {
    setMaxListeners(0, this.claiming.signal);
    this.slots = Array.from({ length: this.settings.slots }, (_, index) => this.keepClaiming(index + 1));
  }

  async onModuleDestroy(): Promise<void> {
    this.claiming.abort();
    const timers = [
      setTimeout(() => this.runs.leases.forEach((lease) => lease.halt()), GRACE_MS),
      setTimeout(() => this.runs.leases.forEach((lease) => lease.release()), GRACE_MS + FAREWELL_MS),
    ];
    await Promise.all(this.slots);
    timers.forEach(clearTimeout);
    await this.client.call('runner.leave', { instance: this.instance }, { signal: AbortSignal.timeout(FAREWELL_MS) });
  }

  private async keepClaiming(slot: number): Promise<void> {
    const { signal } = this.claiming;
    const { name, labels, slots } = this.settings;
    let failures = 0;
    while (!signal.aborted) {
      const environment = await this.host.environment();
      const runner = { name, instance: this.instance, labels, environment, slots };
      const outcome = await this.client.call('runner.claim', { runner }, { signal });
      if (signal.aborted) return;
      if (!outcome.ok) {
        if (failures === 0) log.warn({ slot, refusal: outcome.error }, 'Cannot claim runs, and will keep trying');
        await pause(backOffMs(failures++), signal);
        continue;
      }
      failures = 0;
      const { assignment } = outcome.data;
      if (!assignment) continue;
      await this.runs
        .carryOut(assignment, slot, environment)
        .catch((err: unknown) => log.error({ err, run: assignment.run }, 'Could not see a run through'));
    }
  }
}
