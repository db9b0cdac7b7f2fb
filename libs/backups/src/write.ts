import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack, type Pack } from 'tar-stream';
import { DIGESTS, Digests, type Member, PART_BYTES, partName } from './format';

export function jsonMember(name: string, value: unknown): Member {
  return { name, bytes: [Buffer.from(JSON.stringify(value, null, 2))] };
}

/** If a member fails, `destination` is destroyed before the archive has an end. */
export async function writeBackup(members: AsyncIterable<Member> | Member[], destination: Writable): Promise<void> {
  const tar = pack().on('error', () => undefined);
  const filling = fill(tar, members).catch((error: Error) => {
    tar.destroy(error);
    throw error;
  });
  // Most of the bytes are packs and artifacts, which are compressed already.
  const sending = pipeline(Readable.from(tar, { objectMode: false }), createGzip({ level: 1 }), destination);
  await Promise.all([filling, sending]);
}

async function fill(tar: Pack, members: AsyncIterable<Member> | Member[]): Promise<void> {
  const add = (name: string, part: Buffer): Promise<void> =>
    new Promise((resolve, reject) => {
      tar.entry({ name, mode: 0o600 }, part, (error) => (error ? reject(error) : resolve())).on('error', reject);
    });
  const digests = new Digests();
  for await (const { name, bytes } of members) {
    let index = 0;
    for await (const part of partsOf(bytes)) {
      digests.add(name, part);
      await add(partName(name, index++), part);
    }
  }
  await add(DIGESTS, digests.finish());
  tar.finalize();
}

async function* partsOf(bytes: Member['bytes']): AsyncGenerator<Buffer> {
  let [held, length] = [[] as Buffer[], 0];
  for await (const chunk of bytes) {
    held.push(chunk);
    for (length += chunk.length; length >= PART_BYTES; length -= PART_BYTES) {
      const joined = Buffer.concat(held);
      held = [joined.subarray(PART_BYTES)];
      yield joined.subarray(0, PART_BYTES);
    }
  }
  yield Buffer.concat(held);
}
