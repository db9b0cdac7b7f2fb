export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'note';
  text: string;
  /** In the old file for a removed line, and otherwise in the new. */
  number?: number;
}

export interface FileDiff {
  title: string;
  lines: DiffLine[];
}

const SAYS_NOTHING_NEW = /^(index [0-9a-f.]+( 100644)?$|--- |\+\+\+ )/;

/** Splits git's diff by file. Content always has a sign before it, so no line of a file can pass for a heading. */
export function filesIn(diff: string): FileDiff[] {
  const files: FileDiff[] = [];
  let at: { before: number; after: number } | undefined;
  for (const text of diff.replace(/\n$/, '').split('\n')) {
    if (text.startsWith('diff --git ')) {
      files.push({ title: /^diff --git a\/(.*) b\/\1$/s.exec(text)?.[1] ?? text.slice(11), lines: [] });
      at = undefined;
      continue;
    }
    const lines = files.at(-1)?.lines;
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (hunk) at = { before: Number(hunk[1]), after: Number(hunk[2]) };
    if (at && text.startsWith('+')) lines?.push({ kind: 'added', text, number: at.after++ });
    else if (at && text.startsWith('-')) lines?.push({ kind: 'removed', text, number: at.before++ });
    else if (at && text.startsWith(' ')) {
      at.before++;
      lines?.push({ kind: 'same', text, number: at.after++ });
    } else if (!SAYS_NOTHING_NEW.test(text)) lines?.push({ kind: 'note', text });
  }
  return files;
}
