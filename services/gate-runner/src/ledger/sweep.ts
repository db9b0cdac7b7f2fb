import type { Stats } from 'node:fs';
import { chmod, mkdir } from 'node:fs/promises';
import { breathe, bytesOf, copyLeaf, look, namesIn, type RawPath, removeAll } from './disk';
import { type Entry, type Folder, isFolder, isUntouched, stamp, UNSEEN } from './entry';

const OWNER_ALL = 0o700;

/**
 * Undoes what a command did. Strangers are removed, setup's output is put back from its copy, and touched files of the
 * tree are removed for git to check out again. It works from the top down, so it never passes through a planted link.
 *
 * `git clean` is no substitute: it spares nested `.git` folders, sockets and changed modes.
 */
export class Sweep {
  private tookTrackedFiles = false;

  constructor(
    private readonly workspace: RawPath,
    private readonly pristine: RawPath,
    /** Which files to look at even in a folder whose names have not changed. */
    private readonly isSuspect: (file: Entry) => boolean,
  ) {}

  /** True if files of the tree are now missing. */
  async run(root: Folder): Promise<boolean> {
    const now = look(this.workspace);
    if (isSameFolder(root, now)) await this.sweep(root, '', now);
    else await this.replace(root, '');
    return this.tookTrackedFiles;
  }

  private async sweep(folder: Folder, path: RawPath, now: Stats | undefined): Promise<void> {
    const place = this.workspace + path;
    const renamed = !isUntouched(folder, now);
    const spoiled = renamed ? namesIn(place).filter((name) => !folder.children.has(name)) : [];
    for (const [name, entry] of folder.children) {
      if (isFolder(entry)) {
        const stats = look(`${place}/${name}`);
        if (isSameFolder(entry, stats)) await this.sweep(entry, `${path}/${name}`, stats);
        else spoiled.push(name);
      } else if (renamed || this.isSuspect(entry)) {
        if (!isUntouched(entry, look(`${place}/${name}`))) spoiled.push(name);
      }
    }
    if (spoiled.length > 0) await this.repair(folder, path, spoiled);
    await breathe();
  }

  private async repair(folder: Folder, path: RawPath, names: RawPath[]): Promise<void> {
    const place = bytesOf(this.workspace + path);
    const locked = (folder.mode & OWNER_ALL) !== OWNER_ALL;
    if (locked) await chmod(place, folder.mode | OWNER_ALL);
    for (const name of names) await this.replace(folder.children.get(name), `${path}/${name}`);
    if (locked) await chmod(place, folder.mode);
  }

  private async replace(entry: Entry | undefined, path: RawPath): Promise<void> {
    await removeAll(bytesOf(this.workspace + path));
    if (entry) await this.restore(entry, path);
  }

  private async restore(entry: Entry, path: RawPath): Promise<void> {
    const place = this.workspace + path;
    this.tookTrackedFiles ||= entry.origin === 'tree';
    if (isFolder(entry)) {
      await mkdir(bytesOf(place));
      for (const [name, child] of entry.children) await this.restore(child, `${path}/${name}`);
      await chmod(bytesOf(place), entry.mode);
      entry.ctimeMs = UNSEEN;
    } else if (entry.origin === 'setup') {
      await copyLeaf(this.pristine + path, place);
      stamp(entry, look(place));
    }
  }
}

function isSameFolder(folder: Folder, now: Stats | undefined): boolean {
  return folder.mode === now?.mode && folder.uid === now.uid && folder.gid === now.gid;
}
