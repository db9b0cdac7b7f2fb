import type { Stats } from 'node:fs';
import type { RawPath } from './disk';

export type Origin = 'tree' | 'setup';

/** What should be at one path of a workspace, and how it looked when that was last so. */
export interface Entry {
  origin: Origin;
  mode: number;
  uid: number;
  gid: number;
  ino: number;
  ctimeMs: number;
  /** Only a folder has them. */
  children?: Map<RawPath, Entry>;
}

export type Folder = Required<Entry>;

/** Matches no file, so the entry is looked at closely when it is next met. */
export const UNSEEN = Number.POSITIVE_INFINITY;

export function entryOf(origin: Origin, stats: Stats): Entry {
  const { mode, uid, gid, ino, ctimeMs } = stats;
  if (stats.isDirectory()) return { origin, mode, uid, gid, ino, ctimeMs: UNSEEN, children: new Map() };
  return { origin, mode, uid, gid, ino, ctimeMs, children: undefined };
}

export function isFolder(entry: Entry): entry is Folder {
  return entry.children !== undefined;
}

/** Any write or change of mode moves a file's ctime, any change of names moves a folder's, and nothing sets it back. */
export function isUntouched(entry: Entry, now: Stats | undefined): boolean {
  return entry.ctimeMs === now?.ctimeMs && entry.ino === now.ino;
}

export function stamp(entry: Entry, now: Stats | undefined): void {
  entry.ctimeMs = now?.ctimeMs ?? UNSEEN;
  entry.ino = now?.ino ?? 0;
}

export function holdsSetupOutput(entry: Entry): boolean {
  return entry.origin === 'setup' || (isFolder(entry) && [...entry.children.values()].some(holdsSetupOutput));
}
