import type { Output, SourceFile } from '@landfall/contracts';

export type FolderEntry = Output<'analysis.ls'>['entries'][number];

/** A path as people write one, without `./` or a closing slash. The root is empty. */
export function tidied(path = ''): string {
  return path.replace(/^(\.?\/|\.$)+/, '').replace(/\/+$/, '');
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
