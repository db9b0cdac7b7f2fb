import type { Citation } from '@landfall/contracts';

export function figure(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

export function shortId(id: string): string {
  return id.slice(0, 10);
}

/** In UTC, since a page is the same for every reader. */
export function moment(timestamp: string): string {
  const [, day, month, year, time = ''] = new Date(timestamp).toUTCString().split(' ');
  return `${Number(day)} ${month} ${year}, ${time.slice(0, 5)} UTC`;
}

export function lineRange({ from, to }: Citation): string {
  return from === to ? `line ${from}` : `lines ${from}–${to}`;
}

/** Controls, and characters that show as nothing or reorder their neighbours. Joiners stay, as some scripts need them. */
const UNSEEN = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u200B\u2028\u2029\u2060-\u2064\uFEFF\u{E0000}-\u{E007F}]/gu;

/** Spells out each character with which text could seem to say what it does not. */
export function revealed(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNSEEN, (unseen) => `‹U+${unseen.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}›`);
}
