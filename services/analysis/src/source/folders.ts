import type { Output, SourceFile } from '@landfall/contracts';

export type FolderEntry = Output<'analysis.ls'>['entries'][number];

/** A path as people write one, without `./` or a closing slash. The root is empty. */
export function tidied(path = ''): string {
  return path.replace(/^(\.?\/|\.$)+/, '').replace(/(?<!\/)\/+$/, '');
}

/** The files at most `depth` below a folder, with those that lie deeper summed into their folders. */
export function entriesOf(files: SourceFile[], folder: string, depth: number): FolderEntry[] {
  const kept = (folder ? folder.split('/').length : 0) + depth;
  const entries = new Map<string, FolderEntry>();
  for (const { path, bytes, lines, unread } of files) {
    const names = path.split('/');
    if (names.length <= kept) {
      entries.set(path, { path, bytes, lines, unread });
      continue;
    }
    const inner = `${names.slice(0, kept).join('/')}/`;
    const sum = entries.get(inner);
    entries.set(inner, {
      path: inner,
      bytes: (sum?.bytes ?? 0) + bytes,
      lines: (sum?.lines ?? 0) + (lines ?? 0),
      unread: null,
      files: (sum?.files ?? 0) + 1,
    });
  }
  return [...entries.values()];
}

/** The whole source in about so many rows. The folders that hold the most are opened first, as far as there is room. */
export function outlineOf(files: SourceFile[], rows: number): FolderEntry[] {
  const held = new Map<string, SourceFile[]>([['', files]]);
  const outline: FolderEntry[] = [];
  const closed: FolderEntry[] = [{ path: '', bytes: 0, lines: 0, unread: null }];
  for (let folder = closed.pop(); folder; folder = closed.pop()) {
    const { path } = folder;
    const within = (held.get(path) ?? []).filter((file) => file.path.startsWith(path));
    const entries = entriesOf(within, tidied(path), 1);
    if (path && outline.length + closed.length + entries.length > rows) {
      outline.push(folder);
      continue;
    }
    for (const entry of entries) {
      (entry.files ? closed : outline).push(entry);
      held.set(entry.path, within);
    }
    closed.sort((one, other) => (one.lines ?? 0) - (other.lines ?? 0));
  }
  return outline.sort((one, other) => (one.path < other.path ? -1 : 1));
}
