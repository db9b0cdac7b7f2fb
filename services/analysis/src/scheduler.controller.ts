import type { Signals } from '@landfall/contracts';
import { Database, Hears, Passes } from '@landfall/platform';
import { Controller, Inject, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Changes, RUNS } from './runs/changes.service';
import { enforceCaps, lockRun } from './runs/progress';
import { Publication } from './runs/publication.service';
import type { Run } from './runs/run';
import { Schedules } from './runs/schedules.service';
import { type AnalysisSettings, SETTINGS } from './settings';
import { Sources } from './source/sources.service';

const TICKS_BETWEEN_SWEEPS = 12;

/** All that happens to a run with nobody asking: publication, running out of time, a scheduled start, and cleaning up. */
@Controller()
export class Scheduler implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly finding = new Passes('find unattended runs', () => this.findUnattended());
  private readonly attending = new Passes('attend to a run', (id) => this.attend(id));
  private readonly starting = new Passes('start scheduled runs', () => this.schedules.startThoseDue());
  private readonly sweeping = new Passes('sweep sources', () => this.sources.sweep());

  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly publication: Publication,
    private readonly schedules: Schedules,
    private readonly sources: Sources,
    @Inject(SETTINGS) private readonly settings: AnalysisSettings,
  ) {}

  onApplicationBootstrap(): void {
    const { tickMs } = this.settings;
    this.finding.every(tickMs);
    this.starting.every(tickMs);
    this.sweeping.every(TICKS_BETWEEN_SWEEPS * tickMs);
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.finding, this.attending, this.starting, this.sweeping].map((passes) => passes.stop()));
  }

  @Hears('analysis.changed')
  hear({ topics }: Signals['analysis.changed']): void {
    this.changes.hear(topics);
    this.finding.wake();
  }

  private async findUnattended(): Promise<void> {
    const due = await this.database.sql<{ id: string }>`
      SELECT id FROM runs WHERE ended_at IS NULL AND (state = 'publishing' OR deadline <= now())`;
    for (const { id } of due) this.attending.wake(id);
  }

  private async attend(id: string): Promise<void> {
    const { run, stopped } = await this.database.transaction(async (transaction) => {
      const run: Run | undefined = await lockRun(transaction, id);
      return { run, stopped: run?.state === 'working' && (await enforceCaps(transaction, run)) };
    });
    if (stopped) this.changes.announce(RUNS);
    if (run?.kind === 'review' && run.state === 'publishing') await this.publication.publish(run);
  }
}
