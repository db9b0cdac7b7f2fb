import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { jsonIn, members, readBackup } from '@landfall/backups';
import type { BackupSummary } from '@landfall/contracts';
import { count, type Outcome, refuse, someOf, step, succeed } from '@landfall/contracts/plain';
import { interrupted, interruptedRefusal } from '../program/interruption';
import { type Reply, shown } from '../terminal/reply';
import { headline, paint } from '../terminal/style';
import { administer } from './administer';

export async function backUp({ out }: { out: string }): Promise<Reply> {
  const file = resolve(out);
  if (existsSync(file))
    return refuse('invalid_arguments', `${file} exists, and is left as it is. Give --out a new name.`);
  // Only a backup that has been read back whole ever has the name that was asked for.
  const partial = `${file}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await writeFile(partial, '', { mode: 0o600, flag: 'wx' });
  } catch (error) {
    return refuse(
      'invalid_arguments',
      `Cannot write ${file} (${(error as NodeJS.ErrnoException).code}). Give --out another place.`,
    );
  }
  try {
    const taken = await administer(async ({ client }) => {
      const bytes = await client.backup({ signal: interrupted });
      return bytes.ok ? save(bytes.data, partial) : bytes;
    });
    if (!taken.ok) return interrupted.aborted ? interruptedRefusal() : taken;
    await rename(partial, file);
    return shown(succeed({ file, ...taken.data }), (data) => [
      headline(`Backed up ${contentsOf(data)} to ${paint.bold(data.file)}.`),
      ...missingLines(data),
      'The file is not encrypted. It holds the signing key, unlanded code, and every secret and credential with the key to them.',
    ]);
  } finally {
    await rm(partial, { force: true });
  }
}

export function contentsOf({ rows, objects }: BackupSummary): string {
  return `${count(rows, 'row')} and ${count(objects, 'object')}`;
}

export function missingLines({ missing, some_missing }: BackupSummary): string[] {
  if (missing === 0) return [];
  return [
    `It lacks ${count(missing, 'object')} that the store had already lost, such as ${someOf(some_missing.slice(0, 3))}.`,
  ];
}

async function save(bytes: Readable, path: string): Promise<Outcome<BackupSummary>> {
  try {
    await pipeline(bytes, createWriteStream(path, { flush: true }));
    let summary: unknown;
    for await (const member of readBackup(createReadStream(path, { signal: interrupted }))) {
      if (member.name === members.summary) summary = await jsonIn(member);
    }
    return succeed(summary as BackupSummary);
  } catch (error) {
    return refuse('unavailable', `The backup did not finish, and no file was left: ${(error as Error).message}.`, [
      step(['doctor'], "if this disk has room and trying again does not help; the server's log says more"),
    ]);
  }
}
