import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

const STICKY = 0o1000;

export async function makePrivateFolder(folder: string): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if ((await stat(folder)).mode & STICKY) {
    throw new Error(`${folder} is shared with other users. Set LANDFALL_HOME to a folder for Landfall alone.`);
  }
  await chmod(folder, 0o700);
}

/** A reader sees all of the file or none of it, even after a crash. */
export async function writePrivateFile(path: string, contents: string): Promise<void> {
  await writeFile(`${path}.new`, contents, { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
}

export function newSecret(): string {
  return randomBytes(32).toString('hex');
}

/** The secret in a file, which is made on first use. */
export async function keptSecret(path: string): Promise<string> {
  if (!existsSync(path)) await writePrivateFile(path, `${newSecret()}\n`);
  return (await readFile(path, 'utf8')).trim();
}
