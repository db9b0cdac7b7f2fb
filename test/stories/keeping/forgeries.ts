import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { members, readBackup, whole, writeBackup } from '@landfall/backups';

interface Manifest {
  format: number;
  schemas: { name: string; migrations: string[]; tables: { name: string; columns: { name: string }[] }[] }[];
}

type Files = Map<string, Buffer>;

/** A backup with sound digests, and other contents. */
export async function rewritten(backup: Buffer, change: (manifest: Manifest, files: Files) => void): Promise<Buffer> {
  const files: Files = new Map();
  for await (const { name, bytes } of readBackup(Readable.from(backup))) files.set(name, await whole(bytes));
  const manifest = JSON.parse(String(files.get(members.manifest))) as Manifest;
  change(manifest, files);
  files.set(members.manifest, Buffer.from(JSON.stringify(manifest)));
  const file = new PassThrough();
  const contents = [...files].map(([name, bytes]) => ({ name, bytes: [bytes] }));
  return (await Promise.all([buffer(file), writeBackup(contents, file)]))[0];
}

export const UNDONE_MIGRATION = 'Restores1798898500000';

/** As a release without that migration would have written it: with one table and two columns fewer. */
export function fromAnOlderRelease({ schemas }: Manifest, files: Files): void {
  for (const landing of schemas.filter(({ name }) => name === 'landing')) {
    landing.migrations = landing.migrations.filter((name) => name !== UNDONE_MIGRATION);
    landing.tables = landing.tables.filter(({ name }) => name !== 'inherited_keys');
    files.delete('tables/landing/inherited_keys');
    for (const table of landing.tables.filter(({ name }) => name === 'repositories')) {
      const kept = table.columns.map(({ name }) => !['restored_tip', 'reconciliation'].includes(name));
      const narrowed = <Each>(all: Each[]) => all.filter((_, index) => kept[index]);
      table.columns = narrowed(table.columns);
      const rows = String(files.get('tables/landing/repositories')).split('\n');
      files.set(
        'tables/landing/repositories',
        Buffer.from(rows.map((row) => narrowed(row.split('\t')).join('\t')).join('\n')),
      );
    }
  }
}
