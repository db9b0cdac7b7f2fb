import type { Files } from './clone';

/** The work of one effort. */
export interface Change {
  name: string;
  files: Files;
}

export function writes(name: string, files: Files): Change {
  return { name, files };
}

export function adds(name: string, more: Files = {}): Change {
  return writes(name, { [`${name}.txt`]: `${name}\n`, ...more });
}

/** Green alone, and red on any tree that holds `other`. */
export function clashesWith(name: string, other: string): Change {
  return adds(name, { [`${name}.forbids`]: `${other}.txt` });
}

export function broken(name: string): Change {
  return clashesWith(name, name);
}

export function several(count: number, prefix = 'e'): Change[] {
  return Array.from({ length: count }, (_, index) => adds(`${prefix}${index + 1}`));
}

/** A file of eighty rows, far enough apart that edits to different ones merge. */
export function plan(edits: Record<number, string> = {}): string {
  return Array.from({ length: 80 }, (_, row) => `${edits[row] ?? `Row ${row}`}\n`).join('');
}

export function editsRow(name: string, row: number): Change {
  return adds(name, { 'PLAN.md': plan({ [row]: `Row ${row}, by ${name}` }) });
}
