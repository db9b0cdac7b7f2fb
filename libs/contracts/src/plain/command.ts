import type { NextStep } from './outcome';

const NEEDS_NO_QUOTES = /^[\w@%+=:,./-]+$/;

/** One word of a POSIX shell command, whatever it holds. */
export function shellWord(word: string): string {
  return NEEDS_NO_QUOTES.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A `landfall` command to suggest, safe to paste into a shell. */
export function step(words: string[], why: string): NextStep {
  return { command: ['landfall', ...words].map(shellWord).join(' '), why };
}

export function shortId(commit: string): string {
  return commit.slice(0, 12);
}

export function approvalStep(effort: string, commit: string): NextStep {
  return step(['approve', `${effort}@${shortId(commit)}`], 'for an owner, to let it land');
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The first few names, for a sentence. */
export function someOf(names: string[], shown = 5): string {
  const rest = names.length - shown;
  return names.slice(0, shown).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
