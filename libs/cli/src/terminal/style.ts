import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';

const { NO_COLOR, TERM } = process.env;

/** Someone is watching standard error, on a terminal that can redraw. */
export function isWatched(): boolean {
  return TERM !== 'dumb' && process.stderr.isTTY;
}

export const paint = picocolors.createColors(!NO_COLOR && Boolean(process.stdout.isTTY && isWatched()));

export const marks = {
  good: paint.green('✓'),
  bad: paint.red('✗'),
  waiting: paint.yellow('…'),
  note: paint.yellow('!'),
};

export function headline(text: string): string {
  return `${marks.good} ${text}`;
}

export function noticeLines(notices: string[]): string[] {
  return notices.map((notice) => `${marks.note} ${notice}`);
}

export function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`.trimEnd());
}

/** Someone else's words, such as a job's output. */
export function quoted(lines: string[]): string[] {
  return lines.map((line) => `${paint.dim('│')} ${line}`);
}

/** Rows in aligned columns, one line each. */
export function table(rows: string[][], heading?: string[]): string[] {
  const all = heading ? [heading.map(paint.dim), ...rows] : rows;
  const cells = all.map((row) => row.map((cell) => cell.replace(/\s*[\n\t]\s*/g, ' ')));
  const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, widthOf(cell))));
  const padded = (cell: string, at: number): string => cell + ' '.repeat((widths[at] ?? 0) - widthOf(cell));
  return cells.map((row) => row.map(padded).join('  ').trimEnd());
}
