import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { DIGESTS, Digests, type Member, PART_BYTES, partName, UnusableBackupError } from './format';

interface Part {
  name: string;
  bytes: Buffer;
}

/**
 * The members in order. Whatever is left unread of one is skipped. They are vouched for only once the last has gone
 * by: anything but a whole, unaltered backup throws `UnusableBackupError` by then.
 */
export async function* readBackup(source: Readable): AsyncGenerator<Member> {
  const parts = partsIn(source);
  const digests = new Digests();
  const next = async (): Promise<Part> => {
    const part = await parts.next();
    if (part.done) throw new UnusableBackupError('it ends before its digests');
    return part.value;
  };
  async function* bytesOf(first: Part): AsyncGenerator<Buffer> {
    for (let [part, index] = [first, 0]; ; part = await next()) {
      if (part.name !== partName(first.name, index++)) throw new UnusableBackupError('a part of it is missing');
      digests.add(first.name, part.bytes);
      yield part.bytes;
      if (part.bytes.length < PART_BYTES) return;
    }
  }
  try {
    let part = await next();
    for (; part.name !== DIGESTS; part = await next()) {
      const bytes = bytesOf(part);
      yield { name: part.name, bytes };
      while (!(await bytes.next()).done);
    }
    if (!part.bytes.equals(digests.finish()) || !(await parts.next()).done)
      throw new UnusableBackupError('it does not match its digests, so it was altered or damaged');
  } finally {
    await parts.return(undefined);
  }
}

export async function jsonIn({ name, bytes }: Member): Promise<unknown> {
  const text = (await whole(bytes)).toString();
  try {
    return JSON.parse(text);
  } catch {
    throw new UnusableBackupError(`its ${name} is damaged`);
  }
}

export async function whole(bytes: Member['bytes']): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of bytes) chunks.push(chunk);
  return Buffer.concat(chunks);
}

async function* partsIn(source: Readable): AsyncGenerator<Part, undefined> {
  const tar = extract();
  pipeline(source, createGunzip(), tar, () => undefined);
  try {
    for await (const entry of tar) {
      if ((entry.header.size ?? 0) > PART_BYTES) throw new Error('a part is too large');
      yield { name: entry.header.name, bytes: await whole(entry as AsyncIterable<Buffer>) };
    }
  } catch (cause) {
    const said = (cause as Error).message;
    throw new UnusableBackupError(`it is cut short, damaged, or not a Landfall backup (${said})`, { cause });
  }
}
