import {
  type Answer,
  type Call,
  limitName,
  type Limits,
  limitVariable,
  type LimitView,
  refuse,
  type Signals,
  succeed,
} from '@landfall/contracts';
import { Database, Handles, Hears, LiveLimits, Messenger, pageOf, Passes } from '@landfall/platform';
import { Controller, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';

/** Makes good a lost signal. */
const RETELL_MS = 30_000;
/** Under this, the request that would raise it again might be refused. */
const LEAST_REQUEST_BYTES = 1024;

/** Keeps the limits that admins have set, and tells every service of them. */
@Controller()
export class LimitsController implements OnModuleInit, OnModuleDestroy {
  private readonly tellings = new Passes('tell the limits', () => this.tell());

  constructor(
    private readonly database: Database,
    private readonly messenger: Messenger,
    private readonly live: LiveLimits,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.tell();
    this.tellings.every(RETELL_MS);
  }

  onModuleDestroy(): Promise<void> {
    return this.tellings.stop();
  }

  @Hears('limits.wanted')
  hear(): void {
    this.tellings.wake();
  }

  @Handles('admin.limits')
  async list({ input: { offset, limit } }: Call<'admin.limits'>): Answer<'admin.limits'> {
    const { stored } = await this.read();
    const limits = limitName.options.slice(offset, offset + limit).map((name) => this.viewOf(name, stored));
    return succeed({ limits, ...pageOf(limitName.options.length, offset, limits.length) });
  }

  @Handles('admin.limits.set')
  async set({ input: { name, value } }: Call<'admin.limits.set'>): Answer<'admin.limits.set'> {
    if (name === 'request_bytes' && value < LEAST_REQUEST_BYTES) {
      return refuse('invalid_arguments', `${name} must be at least ${LEAST_REQUEST_BYTES}. Nothing was changed.`);
    }
    await this.database.sql`
      INSERT INTO limits (name, value) VALUES (${name}, ${value}) ON CONFLICT (name) DO UPDATE SET value = excluded.value`;
    return succeed(this.viewOf(name, await this.tell()));
  }

  @Handles('admin.limits.reset')
  async reset({ input: { name } }: Call<'admin.limits.reset'>): Answer<'admin.limits.reset'> {
    await this.database.sql`DELETE FROM limits WHERE name = ${name}`;
    return succeed(this.viewOf(name, await this.tell()));
  }

  private async tell(): Promise<Partial<Limits>> {
    const reading = await this.read();
    this.live.take(reading);
    this.messenger.signal('limits.stored', reading);
    return reading.stored;
  }

  private async read(): Promise<Signals['limits.stored']> {
    const [reading] = await this.database.sql<Signals['limits.stored']>`
      SELECT coalesce(jsonb_object_agg(name, value), '{}') AS stored, extract(epoch FROM now())::float AS read_at FROM limits`;
    return reading as Signals['limits.stored'];
  }

  private viewOf(name: keyof Limits, stored: Partial<Limits>): LimitView {
    const variable = limitVariable(name);
    const unstored = process.env[variable] === undefined ? 'default' : 'environment';
    const value = stored[name];
    return { name, value: value ?? this.live.configured[name], source: value ? 'stored' : unstored, variable };
  }
}
