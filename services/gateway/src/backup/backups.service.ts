import type { Writable } from 'node:stream';
import { jsonMember, type Member, members, writeBackup } from '@landfall/backups';
import { type BackupSummary, type Outcome, refuse, succeed } from '@landfall/contracts';
import { BACKUP_LOCK, Messenger, ObjectStore } from '@landfall/platform';
import { Inject, Injectable } from '@nestjs/common';
import type pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import {
  allTablesOf,
  copied,
  describe,
  type Installed,
  installedSchemas,
  unreadySchemas,
  useSchema,
} from './catalogue';
import { FORMAT, type Manifest } from './manifest';
import { DATABASE_URL, inOwnSession, rowsOf } from './session';

const KEYS_AT_ONCE = 1000;
const MOST_MISSING_SHOWN = 20;

/** Streams one snapshot of every service's rows, and the objects that those rows need, while the server works on. */
@Injectable()
export class Backups {
  constructor(
    private readonly objects: ObjectStore,
    private readonly messenger: Messenger,
    @Inject(DATABASE_URL) private readonly databaseUrl: string,
  ) {}

  /** `open` is called once nothing can be refused any more. */
  take(open: () => Writable): Promise<Outcome<BackupSummary>> {
    return inOwnSession(this.databaseUrl, async (session) => {
      const vault = await this.messenger.ask('vault.export', {});
      if (!vault.ok) return vault;
      const schemas = await beginSnapshot(session);
      if (!schemas.ok) return schemas;
      const manifest: Manifest = { format: FORMAT, taken_at: new Date().toISOString(), schemas: [] };
      for (const schema of schemas.data) manifest.schemas.push(await describe(session, schema));
      const summary: BackupSummary = {
        ...{ taken_at: manifest.taken_at, schemas: schemas.data.map(({ name }) => name) },
        ...{ rows: 0, objects: 0, missing: 0, some_missing: [] },
      };
      const needed = this.objectsOf(session, schemas.data, summary);
      async function* contents(keys: string[]): AsyncGenerator<Member> {
        yield jsonMember(members.manifest, manifest);
        yield jsonMember(members.keys, keys);
        yield* tablesIn(session, manifest, summary);
        yield* needed;
        // This fails if the connection was lost, and with it the lock that kept the objects.
        await session.query('COMMIT; SELECT pg_advisory_unlock_all()');
        yield jsonMember(members.summary, summary);
      }
      await writeBackup(contents(vault.data.keys), open());
      return succeed(summary);
    });
  }

  private async *objectsOf(session: pg.Client, schemas: Installed[], summary: BackupSummary): AsyncGenerator<Member> {
    for await (const needed of neededKeys(session, schemas)) {
      const before = summary.objects;
      for await (const { key } of needed.endsWith('/') ? this.objects.list(needed.slice(0, -1)) : [{ key: needed }]) {
        const bytes = await this.objects.get(key);
        if (!bytes) continue;
        summary.objects++;
        yield { name: members.objects + key, bytes };
      }
      if (summary.objects === before && ++summary.missing <= MOST_MISSING_SHOWN) summary.some_missing.push(needed);
    }
  }
}

/** Both locks come before the snapshot: the first keeps its objects, and the second keeps migrations off its tables. */
async function beginSnapshot(session: pg.Client): Promise<Outcome<Installed[]>> {
  const names = (await installedSchemas(session)).map(({ name }) => name);
  const unready = names.includes('landing') ? await unreadySchemas(session) : ['landing'];
  if (unready.length > 0) {
    const remedy = `Start ${unready.join(' and ')} from this release, on the gateway's database.`;
    return refuse('invalid_config', `A backup would not be whole, so none was made. ${remedy}`);
  }
  const tables = await allTablesOf(session, names);
  await session.query('SELECT pg_advisory_lock(hashtextextended($1, 0))', [BACKUP_LOCK]);
  await session.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK ${tables} IN ACCESS SHARE MODE`);
  return succeed(await installedSchemas(session));
}

function* tablesIn(session: pg.Client, { schemas }: Manifest, summary: BackupSummary): Generator<Member> {
  for (const schema of schemas) {
    for (const table of schema.tables) {
      const bytes = session.query(copyTo(`COPY ${copied(schema.name, table)} TO STDOUT`));
      // Its reader hears of a failure, unless the backup has been given up and it has none.
      bytes.on('error', () => undefined);
      yield { name: `${members.tables}${schema.name}/${table.name}`, bytes };
      summary.rows += bytes.rowCount;
    }
  }
}

async function* neededKeys(session: pg.Client, schemas: Installed[]): AsyncGenerator<string> {
  const fetch = (): Promise<{ key: string }[]> => rowsOf(session, `FETCH ${KEYS_AT_ONCE} FROM needed`);
  for (const { name, keeping } of schemas) {
    if (!keeping.objects) continue;
    await useSchema(session, name);
    await session.query(`DECLARE needed NO SCROLL CURSOR FOR ${keeping.objects}`);
    for (let rows = await fetch(); rows.length > 0; rows = await fetch()) yield* rows.map(({ key }) => key);
    await session.query('CLOSE needed');
  }
}
