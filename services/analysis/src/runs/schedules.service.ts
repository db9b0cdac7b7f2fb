import { type Actor, type Outcome, refuse, type Schedule, succeed } from '@landfall/contracts';
import { Database, log, Messenger } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Sources } from '../source/sources.service';
import { Starter, type Subject } from './starter.service';

interface Stored {
  repository: string;
  schedule: Schedule;
  landings: number;
}

/** An admin set the schedule, and so it may use the server's model. */
const SCHEDULER: Actor = { name: 'the schedule', role: 'owner', repositories: null };

/** Starts a run after every so many landings. While one of its runs is under way, the next waits. */
@Injectable()
export class Schedules {
  constructor(
    private readonly database: Database,
    private readonly messenger: Messenger,
    private readonly starter: Starter,
    private readonly sources: Sources,
  ) {}

  /** It prepares a run and throws it away, so that a wrong method is refused now, while someone is looking. */
  async set(repository: string, schedule: Schedule): Promise<Outcome<object>> {
    const allowed = this.starter.mayUse(SCHEDULER, schedule.driver);
    const trial = allowed.ok ? await this.starter.prepareReview(repository, schedule.method) : allowed;
    if (!trial.ok) return trial;
    await this.sources.discard(trial.data);
    const counted = await this.messenger.ask('landings.count', { repository });
    if (!counted.ok) return counted;
    await this.database.sql`
      INSERT INTO schedules (repository, schedule, landings) VALUES (${repository}, ${schedule}, ${counted.data.landings})
      ON CONFLICT (repository) DO UPDATE SET schedule = excluded.schedule, landings = excluded.landings, trouble = NULL`;
    return succeed({});
  }

  async clear(repository: string): Promise<Outcome<object>> {
    await this.database.sql`DELETE FROM schedules WHERE repository = ${repository}`;
    return succeed({});
  }

  async startThoseDue(): Promise<void> {
    const idle = await this.database.sql<Stored>`
      SELECT * FROM schedules s
      WHERE NOT EXISTS (SELECT FROM runs WHERE repository = s.repository AND ended_at IS NULL AND started_by = ${SCHEDULER.name})`;
    for (const stored of idle) {
      const counted = await this.messenger.ask('landings.count', { repository: stored.repository });
      if (counted.ok && counted.data.landings >= stored.landings + stored.schedule.every)
        await this.start(stored, counted.data.landings);
    }
  }

  private async start(stored: Stored, landings: number): Promise<void> {
    const { repository, schedule } = stored;
    // Of replicas that find it due together, one moves the count.
    const moveOn = async (database: Database, trouble: string | null = null): Promise<Outcome<object>> => {
      const moved = await database.sql`
        UPDATE schedules SET landings = ${landings}, trouble = ${trouble}
        WHERE repository = ${repository} AND landings = ${stored.landings} RETURNING repository`;
      return moved.length > 0 ? succeed({}) : refuse('cancelled', 'Another replica has started it.');
    };
    const started = await this.starter.start(SCHEDULER, schedule, () => this.prepare(stored), moveOn);
    if (started.ok || ['unavailable', 'cancelled'].includes(started.error.code)) return;
    log.warn({ repository, error: started.error }, 'A scheduled analysis could not start');
    await moveOn(this.database, started.error.message);
  }

  private async prepare({ repository, schedule }: Stored): Promise<Outcome<Subject>> {
    const [last] = await this.database.sql<{ commit: string }>`
      SELECT commit FROM runs
      WHERE ${schedule.since_last} AND repository = ${repository} AND state = 'published' AND method->>'name' = ${schedule.method}
      ORDER BY started_at DESC LIMIT 1`;
    const subject = await this.starter.prepareReview(repository, schedule.method, last?.commit);
    // A trunk that was rewritten no longer holds that commit.
    const rewritten = last && !subject.ok && subject.error.code === 'invalid_arguments';
    return rewritten ? this.starter.prepareReview(repository, schedule.method) : subject;
  }
}
