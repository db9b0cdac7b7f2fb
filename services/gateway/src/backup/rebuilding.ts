import { pipeline } from 'node:stream/promises';
import type { Member } from '@landfall/backups';
import type pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { BOOKKEEPING, copied, type Installed, tablesOf, useSchema } from './catalogue';
import type { SchemaManifest, Table } from './manifest';
import { quoted, rowsOf } from './session';

/**
 * One schema, built beside the live one within the restore's transaction: as the backup's release had it, then filled,
 * and then brought up to date by the same migrations that an upgrade would have run.
 */
export class Rebuilding {
  private readonly name: string;
  /** Statements that put back what was switched off for the rows to go in as they are, in any order. */
  private readonly afterRows: string[] = [];

  constructor(
    private readonly session: pg.Client,
    readonly live: Installed,
    readonly backedUp: SchemaManifest,
  ) {
    this.name = `restoring_${live.name}`;
  }

  async begin(): Promise<void> {
    await this.session.query(`CREATE SCHEMA ${quoted(this.name)}`);
    await this.migrate(this.backedUp.migrations);
    await this.addWhatNoMigrationMade();
    const keys = await rowsOf<{ owner: string; name: string; definition: string }>(
      this.session,
      `SELECT conrelid::regclass::text AS owner, conname AS name, pg_get_constraintdef(oid) AS definition
       FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND connamespace = $1::regnamespace`,
      quoted(this.name),
    );
    for (const { owner, name, definition } of keys) {
      await this.session.query(`ALTER TABLE ${owner} DROP CONSTRAINT ${quoted(name)}`);
      this.afterRows.push(`ALTER TABLE ${owner} ADD CONSTRAINT ${quoted(name)} ${definition}`);
    }
  }

  async fill(table: Table, bytes: Member['bytes']): Promise<void> {
    const name = quoted(this.name, table.name);
    await this.session.query(`ALTER TABLE ${name} DISABLE TRIGGER USER; TRUNCATE ${name}`);
    this.afterRows.push(`ALTER TABLE ${name} ENABLE TRIGGER USER`, `ANALYZE ${name}`);
    await pipeline(bytes, this.session.query(copyFrom(`COPY ${copied(this.name, table)} FROM STDIN`)));
  }

  /** Gives the migrations that the backup had not had. */
  async finish(): Promise<string[]> {
    await useSchema(this.session, this.name);
    for (const statement of this.afterRows) await this.session.query(statement);
    for (const { name, value } of this.backedUp.sequences) {
      await this.session.query('SELECT setval(to_regclass($1), $2)', [quoted(name), value]);
    }
    const later = [...this.live.migrations.keys()].filter((name) => !this.backedUp.migrations.includes(name));
    await this.migrate(later);
    return later;
  }

  /** The live tables must be locked. A query that waits on one of them finds its successor by name. */
  async takeOver(): Promise<void> {
    const [live, rebuilt] = [quoted(this.live.name), quoted(this.name)];
    await useSchema(this.session, this.name);
    if (this.live.keeping.afterRestore) await this.session.query(this.live.keeping.afterRestore);
    for (const table of BOOKKEEPING) await this.session.query(`ALTER TABLE ${live}.${table} SET SCHEMA ${rebuilt}`);
    await this.session.query(`DROP SCHEMA ${live} CASCADE; ALTER SCHEMA ${rebuilt} RENAME TO ${live}`);
  }

  private async migrate(names: string[]): Promise<void> {
    await useSchema(this.session, this.name);
    for (const name of names) await this.session.query(this.live.migrations.get(name) ?? '');
  }

  /** A table or a column that someone added by hand comes back bare, and does not make the backup unusable. */
  private async addWhatNoMigrationMade(): Promise<void> {
    const made = await tablesOf(this.session, this.name);
    for (const { name, columns } of this.backedUp.tables) {
      const table = made.find((each) => each.name === name);
      if (!table) await this.session.query(`CREATE TABLE ${quoted(name)} ()`);
      for (const column of columns.filter((each) => !table?.columns.some((had) => had.name === each.name))) {
        const [known] = await rowsOf<{ type: string }>(
          this.session,
          'SELECT format_type(to_regtype($1), -1) AS type',
          column.type,
        );
        await this.session.query(`ALTER TABLE ${quoted(name)} ADD ${quoted(column.name)} ${known?.type ?? 'text'}`);
      }
    }
  }
}
