import type { TextPage } from '@landfall/contracts';

/** Small enough that an agent's shell shows all of it, and for a message even if every character is escaped. */
export const PAGE_CHARACTERS = 24_000;
const LINE_CHARACTERS = 2000;

export function clipped(line: string, longest = LINE_CHARACTERS): string {
  return line.length > longest
    ? `${line.slice(0, longest).toWellFormed()} [and ${line.length - longest} more characters]`
    : line;
}

/** The bar sets source apart from all that Landfall itself says, whatever the source holds. */
export function numbered(line: string, number: number): string {
  return `${String(number).padStart(4)}| ${clipped(line)}`;
}

interface Wanted {
  from?: number;
  lines?: number;
  characters?: number;
  show?: (line: string, number: number) => string;
}

/** As many whole lines as fit. */
export function textPageOf(all: string[], wanted: Wanted): TextPage {
  const {
    from = 1,
    lines = Infinity,
    characters = PAGE_CHARACTERS,
    show = (line) => clipped(line, 2 * LINE_CHARACTERS),
  } = wanted;
  let text = '';
  let next = from;
  for (const line of all.slice(from - 1, from - 1 + lines)) {
    const shown = `${show(line, next)}\n`;
    if (text.length + shown.length > characters) break;
    text += shown;
    next++;
  }
  return { text, from, lines: all.length, next: next > all.length ? null : next };
}
