import { Readable } from 'node:stream';
import { members, readBackup, UnusableBackupError } from '@landfall/backups';
import { type Answer, type Outcome, type Reconciled, type Refusal, refuse, step, succeed } from '@landfall/contracts';
import { Messenger, ObjectStore } from '@landfall/platform';
import { Inject, Injectable } from '@nestjs/common';
import pg from 'pg';
import { allTablesOf, type Installed, installedSchemas, useSchema } from './catalogue';
import { inspect, type Inspected } from './inspect';
import { Rebuilding } from './rebuilding';
import { DATABASE_URL, inOwnSession, rowsOf } from './session';
import { withSpool } from './spool';

const TRIES_FOR_THE_LOCKS = 50;
const LOCK_NOT_AVAILABLE = '55P03';

/** Checks all of a backup, builds its schemas beside the live ones, and swaps them in with one commit. */
@Injectable()
export class Restores {
  constructor(
    private readonly objects: ObjectStore,
    private readonly messenger: Messenger,
    @Inject(DATABASE_URL) private readonly databaseUrl: string,
  ) {}

  async restore(upload: Readable): Answer<'admin.restore'> {
    const restored = await inOwnSession(this.databaseUrl, async (session) => {
      const installed = await installedSchemas(session);
      await session.query('BEGIN');
      const occupied = await refuseIfOccupied(session, installed);
      await session.query('COMMIT');
      return (
        occupied ??
        withSpool(upload, async (read) => {
          const backup = await inspect(read(), installed);
          const migrated = await this.apply(session, installed, backup, read);
          return migrated.ok ? succeed({ ...backup.summary, migrated: migrated.data }) : migrated;
        }).catch(refuseIfUnusable)
      );
    });
    if (!restored.ok) return restored;
    this.messenger.signal('limits.wanted', {});
    const repositories = await this.reconcile();
    if (repositories.ok) return succeed({ ...restored.data, repositories: repositories.data });
    return refuse(
      'pending',
      'The backup is restored, but landing did not say how it compares with git. It does that by itself before anything lands.',
      [step(['doctor'], 'to see what is wrong')],
    );
  }

  private async apply(
    session: pg.Client,
    installed: Installed[],
    { manifest, keys }: Inspected,
    read: () => Readable,
  ): Promise<Outcome<string[]>> {
    const inherited = await this.messenger.ask('vault.inherit', { keys });
    if (!inherited.ok) return inherited;
    const schemas = installed.flatMap((live) =>
      manifest.schemas.filter(({ name }) => name === live.name).map((each) => new Rebuilding(session, live, each)),
    );
    await session.query('BEGIN');
    for (const schema of schemas) await schema.begin();
    await this.load(read(), schemas);
    const migrated: string[] = [];
    for (const schema of schemas) migrated.push(...(await schema.finish()));

    await lockEverything(session, installed);
    const occupied = await refuseIfOccupied(session, installed);
    if (occupied) return occupied;
    for (const schema of schemas) await schema.takeOver();
    await session.query('COMMIT');
    return succeed(migrated);
  }

  private async load(backup: Readable, schemas: Rebuilding[]): Promise<void> {
    for await (const { name, bytes } of readBackup(backup)) {
      if (name.startsWith(members.objects)) {
        await this.objects.put(name.slice(members.objects.length), Readable.from(bytes, { objectMode: false }));
        continue;
      }
      for (const schema of schemas) {
        const table = schema.backedUp.tables.find(
          (each) => name === `${members.tables}${schema.live.name}/${each.name}`,
        );
        if (table) await schema.fill(table, bytes);
      }
    }
  }

  private async reconcile(): Promise<Outcome<Reconciled[]>> {
    const all: Reconciled[] = [];
    for (;;) {
      const next = await this.messenger.ask('restore.reconcile', { after: all.at(-1)?.repository ?? '' });
      if (!next.ok) return next;
      if (!next.data.found) return succeed(all);
      all.push(next.data.found);
    }
  }
}

async function refuseIfOccupied(session: pg.Client, installed: Installed[]): Promise<Refusal | undefined> {
  for (const { name, keeping } of installed) {
    await useSchema(session, name);
    if (!keeping.occupied || (await rowsOf(session, `${keeping.occupied} LIMIT 1`)).length === 0) continue;
    return refuse(
      'rejected',
      'This server is not empty: a repository has been registered on it. Nothing was changed. Restore into one with a new LANDFALL_HOME, or a new database.',
      [step(['admin', 'repo', 'list'], 'to see what it serves')],
    );
  }
  return undefined;
}

function refuseIfUnusable(error: unknown): Refusal {
  if (!(error instanceof UnusableBackupError)) throw error;
  return refuse('invalid_arguments', `The backup cannot be used: ${error.message}. Nothing was changed.`);
}

/** It lets go sooner than PostgreSQL looks for a deadlock, so a service's transaction is never the one to be ended. */
async function lockEverything(session: pg.Client, installed: Installed[]): Promise<void> {
  const tables = await allTablesOf(
    session,
    installed.map(({ name }) => name),
  );
  await session.query(`SET LOCAL lock_timeout = '200ms'; SAVEPOINT locking`);
  for (let tries = 1; ; tries++) {
    try {
      await session.query(`LOCK ${tables} IN ACCESS EXCLUSIVE MODE; SET LOCAL lock_timeout = 0`);
      return;
    } catch (error) {
      const busy = error instanceof pg.DatabaseError && error.code === LOCK_NOT_AVAILABLE;
      if (!busy || tries === TRIES_FOR_THE_LOCKS) throw error;
      await session.query('ROLLBACK TO locking');
    }
  }
}
