import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { succeed } from '@landfall/contracts/plain';
import { findPlace, notAnEffort } from '../checkout/place';
import { type Reply, shown } from '../terminal/reply';
import { linesOf } from '../terminal/text';
import { diffLines } from './questions';

export interface ShowOptions {
  composition?: string;
  file?: string;
  json?: boolean;
}

export async function show(named: string | undefined, { composition, file, json }: ShowOptions): Promise<Reply> {
  const found = await findPlace();
  if (!found.ok) return found;
  const { server, repository, checkout } = found.data;
  const effort = named ?? checkout.branch;
  if (effort === null) return notAnEffort('A detached HEAD');
  const read = await server.call('show', { repository, effort, composition, file });
  if (!read.ok) return read;
  const { text, object, ...facts } = read.data;
  const whole = object === null ? undefined : await server.download(object);
  if (whole?.ok === false) return whole;
  const bytes = whole ? await buffer(whole.data) : Buffer.from(text ?? '');

  // Only a terminal needs protecting from what a file holds. A pipe gets the very bytes.
  if (!json && !process.stdout.isTTY) {
    process.stdout.write(bytes);
    return succeed(facts);
  }
  if (file === undefined) return shown(succeed({ ...facts, diff: bytes.toString() }), ({ diff }) => diffLines(diff));
  const encoding = isUtf8(bytes) ? 'utf8' : 'base64';
  return shown(succeed({ ...facts, file, encoding, content: bytes.toString(encoding) }), ({ content }) =>
    encoding === 'utf8'
      ? linesOf(content)
      : [`${bytes.length} bytes that are not text. Redirect the output to save them.`],
  );
}
