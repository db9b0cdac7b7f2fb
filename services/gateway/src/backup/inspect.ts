import type { Readable } from 'node:stream';
import { jsonIn, type Member, members, readBackup, UnusableBackupError } from '@landfall/backups';
import { backupSummary, type BackupSummary } from '@landfall/contracts';
import { z } from 'zod';
import type { Installed } from './catalogue';
import { type Manifest, readAs, readManifest } from './manifest';

export interface Inspected {
  manifest: Manifest;
  keys: string[];
  summary: BackupSummary;
}

/** No step of the path may lead out of the store. */
const STORABLE_KEY = /^[a-z]+(\/(?!\.\.?(\/|$))[^/\\\0]+)+$/;

/** Reads a backup to its end, and throws `UnusableBackupError` unless this server can restore all of it. */
export async function inspect(source: Readable, installed: Installed[]): Promise<Inspected> {
  const found = new Map<string, unknown>();
  let manifest: Manifest | undefined;
  for await (const member of readBackup(source)) {
    const { name } = member;
    if (!manifest) manifest = readManifest(name === members.manifest && (await jsonIn(member)));
    else if (name === members.keys || name === members.summary) found.set(name, await jsonIn(member));
    else if (name.startsWith(members.tables)) found.set(name, await sizeOf(member));
    else if (!name.startsWith(members.objects) || !STORABLE_KEY.test(name.slice(members.objects.length)))
      throw new UnusableBackupError(`it holds ${name.slice(0, 200)}, which no backup does`);
  }
  manifest ??= readManifest(undefined);

  for (const { name, migrations, tables } of manifest.schemas) {
    const sizes = tables.map((table) => found.get(`${members.tables}${name}/${table.name}`));
    if (sizes.includes(undefined)) throw new UnusableBackupError(`it lacks a table of ${name}`);
    const known = installed.find((each) => each.name === name)?.migrations;
    if (!known && sizes.some((size) => size !== 0))
      throw new UnusableBackupError(`it holds rows of the service ${name}, which has never started here. Start it`);
    const later = known && migrations.find((migration) => !known.has(migration));
    if (later)
      throw new UnusableBackupError(
        `its ${name} has the migration ${later}, from a later release. Upgrade this server`,
      );
  }
  return {
    manifest,
    keys: readAs(z.array(z.string()), found.get(members.keys), 'list of keys'),
    summary: readAs(backupSummary, found.get(members.summary), 'summary'),
  };
}

async function sizeOf({ bytes }: Member): Promise<number> {
  let size = 0;
  for await (const part of bytes) size += part.length;
  return size;
}
