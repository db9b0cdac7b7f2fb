import type { OnApplicationShutdown } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import pg from 'pg';
import { log } from '../process';

/**
 * Named locks that one replica holds at a time, and that die with it. They only keep replicas from repeating one
 * another's work: a lost connection drops them without notice, so correctness must never rest on one.
 */
export class AdvisoryLocks implements OnApplicationShutdown {
  private session?: { client: pg.Client; held: Set<string> };
  private readonly oneAtATime = new Mutex();

  constructor(private readonly url: string) {}

  async take(name: string): Promise<boolean> {
    if (this.session?.held.has(name)) return true;
    return this.oneAtATime.runExclusive(async () => {
      const { client, held } = (this.session ??= await this.open());
      const { rows } = await client.query<{ taken: boolean }>(
        'SELECT pg_try_advisory_lock(hashtextextended($1, 0)) AS taken',
        [name],
      );
      if (rows[0]?.taken) held.add(name);
      return held.has(name);
    });
  }

  async release(name: string): Promise<void> {
    const { session } = this;
    if (!session?.held.delete(name)) return;
    await this.oneAtATime.runExclusive(() =>
      session.client.query('SELECT pg_advisory_unlock(hashtextextended($1, 0))', [name]),
    );
  }

  async onApplicationShutdown(): Promise<void> {
    await this.session?.client.end();
  }

  private async open(): Promise<{ client: pg.Client; held: Set<string> }> {
    const client = new pg.Client({ connectionString: this.url, connectionTimeoutMillis: 10_000, keepAlive: true });
    client.on('error', (err) => {
      log.warn({ err }, 'The connection that held locks was lost');
      if (this.session?.client === client) this.session = undefined;
    });
    await client.connect();
    return { client, held: new Set() };
  }
}
