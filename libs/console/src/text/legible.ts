const UNSEEN = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;
// eslint-disable-next-line no-control-regex -- These are the sequences that colour text and move a cursor.
const TERMINAL_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]/g;
const CONTROL_PICTURES = 0x2400;

/** Shows what a browser would hide or obey. Someone who approves a diff must see a character that reverses its line. */
export function legible(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(UNSEEN, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20
      ? String.fromCharCode(CONTROL_PICTURES + code)
      : `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
  });
}

/** A job's output without its colours, and with a line for each time that it redrew one. */
export function uncoloured(output: string): string {
  return output.replace(TERMINAL_SEQUENCE, '').replace(/\r\n?/g, '\n');
}
