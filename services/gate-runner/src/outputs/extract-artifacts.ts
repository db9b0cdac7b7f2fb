import { lstatSync } from 'node:fs';
import { chmod, mkdir, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { PathMatcher } from '@landfall/contracts';
import { list, type ReadEntry } from 'tar';
import { removeAll } from '../ledger/disk';

const EMPTY_ARCHIVE_BYTES = 1024;

/**
 * Lays artifacts over a workspace. Tracked files stay as the tree has them, and nothing is written through a link.
 * `tar.extract` would not do: it rewrites or drops links that point outside, such as those of a Python environment.
 */
export async function extractArtifacts(archive: string, root: string, isTracked: PathMatcher): Promise<void> {
  // The parser takes an archive without members for a damaged one.
  if ((await stat(archive)).size === EMPTY_ARCHIVE_BYTES) return;
  let placed = Promise.resolve();
  const onReadEntry = (entry: ReadEntry): void => {
    placed = placed.then(() => place(entry, root, isTracked));
    const moveOn = (): void => void entry.resume();
    placed.then(moveOn, moveOn);
  };
  await list({ file: archive, strict: true, noResume: true, onReadEntry });
  await placed;
}

async function place(entry: ReadEntry, root: string, isTracked: PathMatcher): Promise<void> {
  const names = entry.path.split('/');
  if (names.some((name) => ['', '.', '..'].includes(name)) || names[0]?.toLowerCase() === '.git') {
    throw new Error(`An artifact has a path that is not allowed: ${entry.path}`);
  }
  const folders = names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
  if ([...folders, entry.path].some(isTracked)) return;
  for (const folder of folders) await ensureRealFolder(join(root, folder));

  const target = join(root, entry.path);
  await removeAll(target);
  if (entry.type === 'SymbolicLink' && entry.linkpath) return symlink(entry.linkpath, target);
  if (entry.type !== 'File') throw new Error(`An artifact is neither a file nor a symbolic link: ${entry.path}`);
  await writeFile(target, entry.size > 0 ? entry : '', { flag: 'wx' });
  await chmod(target, (entry.mode ?? 0o644) & 0o777);
}

async function ensureRealFolder(path: string): Promise<void> {
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  await removeAll(path);
  await mkdir(path);
}
