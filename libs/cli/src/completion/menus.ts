import type { Outline } from '../program/outline';

/** What may be typed at one point of a command line. Where there is nothing to offer, a shell offers files. */
export interface Menu {
  /** The command so far, such as `landfall line`, followed by a flag if that still needs its value. */
  after: string;
  entries: { word: string; meaning: string }[];
}

export interface Menus {
  commands: Menu[];
  values: Menu[];
}

export function menusOf(outlines: Outline[]): Menus {
  const nameOf = (words: string[]): string => ['landfall', ...words].join(' ');
  const plain = (word: string): Menu['entries'][number] => ({ word, meaning: '' });
  const commands = outlines.map(({ words, operands, options }) => ({
    after: nameOf(words),
    entries: [
      ...outlines
        .filter((below) => below.words.length > 0 && nameOf(below.words.slice(0, -1)) === nameOf(words))
        .map((below) => ({ word: below.words.at(-1) ?? '', meaning: below.summary })),
      ...operands.flatMap(({ choices }) => choices.map(plain)),
      ...options.map(({ name, meaning }) => ({ word: `--${name}`, meaning })),
      { word: '--help', meaning: 'show how it is used' },
    ],
  }));
  const values = outlines.flatMap(({ words, options }) =>
    options
      .filter(({ takes }) => takes !== 'nothing')
      .map(({ name, choices }) => ({ after: nameOf([...words, `--${name}`]), entries: choices.map(plain) })),
  );
  return { commands, values };
}
