import { addAbortSignal } from 'node:stream';
import { type Outcome, refuse, succeed } from '@landfall/contracts/plain';
import { interrupted } from '../program/interruption';
import { askSecret, canAsk } from '../terminal/questions';

/** Past every limit of the server's, which then gives its own. It only keeps an endless stream from being read. */
const MOST_BYTES = 65_536;

/** A secret from a hidden prompt or standard input. An argument would show in the process list and the shell's history. */
export async function readHidden(what: string, { oneLine } = { oneLine: true }): Promise<Outcome<string>> {
  if (!process.stdin.isTTY) return readPiped(what);
  return given(what, oneLine && canAsk() ? await askSecret(what) : undefined);
}

async function readPiped(what: string): Promise<Outcome<string>> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of addAbortSignal(interrupted, process.stdin)) {
    bytes = Buffer.concat([bytes, chunk as Buffer]);
    if (bytes.length > MOST_BYTES) return refuse('limit_exceeded', `${what} is too long. Nothing was stored.`);
  }
  const text = new TextDecoder().decode(bytes);
  if (text.includes('\uFFFD')) return refuse('invalid_arguments', `${what} must be UTF-8 text. Nothing was stored.`);
  return given(what, text.replaceAll('\r\n', '\n').replace(/\n$/, ''));
}

function given(what: string, text: string | undefined): Outcome<string> {
  return text
    ? succeed(text)
    : refuse('invalid_arguments', `${what} was not given on standard input. Nothing was stored.`);
}
