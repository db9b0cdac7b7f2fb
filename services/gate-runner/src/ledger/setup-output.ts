import { mkdir } from 'node:fs/promises';
import { breathe, bytesOf, copyLeaf, look, namesIn, type RawPath } from './disk';
import { entryOf, type Folder, isFolder, isUntouched, UNSEEN } from './entry';

/** Enters all that is new under `path` as setup's output, and keeps a copy of it under `pristine`. */
export async function adoptSetupOutput(folder: Folder, path: RawPath, pristine: RawPath): Promise<void> {
  const now = look(path);
  if (!now?.isDirectory()) return;
  const leaves: RawPath[] = [];
  for (const name of isUntouched(folder, now) ? [] : namesIn(path)) {
    const stats = folder.children.has(name) ? undefined : look(`${path}/${name}`);
    if (!stats || !(stats.isFile() || stats.isSymbolicLink() || stats.isDirectory())) continue;
    folder.children.set(name, entryOf('setup', stats));
    if (!stats.isDirectory()) leaves.push(name);
  }
  if (leaves.length > 0) await mkdir(bytesOf(pristine), { recursive: true });
  await Promise.all(leaves.map((name) => copyLeaf(`${path}/${name}`, `${pristine}/${name}`)));
  await breathe();
  for (const [name, entry] of folder.children) {
    if (isFolder(entry)) await adoptSetupOutput(entry, `${path}/${name}`, `${pristine}/${name}`);
  }
}

/** Strikes setup's output from the ledger, so that the next sweep removes it, with the folders that only it kept. */
export function disownSetupOutput(folder: Folder): void {
  for (const [name, entry] of folder.children) {
    if (entry.origin === 'setup' || (isFolder(entry) && isEmptiedByDisowning(entry))) {
      folder.children.delete(name);
      folder.ctimeMs = UNSEEN;
    }
  }
}

function isEmptiedByDisowning(folder: Folder): boolean {
  const held = folder.children.size;
  disownSetupOutput(folder);
  return held > 0 && folder.children.size === 0;
}
