import { randomUUID } from 'node:crypto';
import { type Outcome, refuse, succeed } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Vault } from './vault.service';

export interface StoredSecret {
  name: string;
  setBy: string;
  setAt: Date;
}

/** Each of a repository's secrets, with a mark that is new whenever it is set and says nothing of its value. */
export async function secretVersions(database: Database, repository: string): Promise<Map<string, string>> {
  const rows = await database.sql<{ name: string; version: string }>`
    SELECT name, version FROM secrets WHERE repository = ${repository}`;
  return new Map(rows.map(({ name, version }) => [name, version]));
}

@Injectable()
export class Secrets {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async set(repository: string, name: string, value: string, by: string): Promise<Outcome<StoredSecret>> {
    const sealed = this.vault.seal(value, ['secret', repository, name]);
    if (!sealed.ok) return sealed;
    const [stored] = await this.database.sql<StoredSecret>`
      INSERT INTO secrets (repository, name, sealed, version, set_by) VALUES (${repository}, ${name}, ${sealed.data}, ${randomUUID()}, ${by})
      ON CONFLICT (repository, name) DO UPDATE
      SET sealed = excluded.sealed, version = excluded.version, set_by = excluded.set_by, set_at = now()
      RETURNING name, set_by, set_at`;
    return succeed(stored as StoredSecret);
  }

  /** All of them or none. They are read as a run is handed out, and are never stored with it. */
  async reveal(repository: string, names: string[]): Promise<Outcome<Record<string, string>>> {
    const rows = await this.database.sql<{ name: string; sealed: Buffer }>`
      SELECT name, sealed FROM secrets WHERE repository = ${repository} AND name = ANY (${names})`;
    const values: [string, string][] = [];
    for (const name of names) {
      const row = rows.find((each) => each.name === name);
      if (!row) return refuse('not_found', `the secret ${name} is not set`);
      const value = this.vault.open(row.sealed, ['secret', repository, name]);
      if (value === undefined) {
        return refuse(
          'invalid_config',
          `the server's key does not open the secret ${name}; restore the key, or set it again`,
        );
      }
      values.push([name, value]);
    }
    return succeed(Object.fromEntries(values));
  }
}
