import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { type Outcome, refuse, succeed } from '@landfall/contracts';
import { createTar, parseTar } from 'nanotar';

/** nanotar would cut a longer name short, and say nothing. */
const LONGEST_NAME_BYTES = 100;

export async function packFiles(files: ReadonlyMap<string, Buffer | string>): Promise<Outcome<Buffer>> {
  const tooLong = [...files.keys()].find((name) => Buffer.byteLength(name) > LONGEST_NAME_BYTES);
  if (tooLong) return refuse('limit_exceeded', `${tooLong} is longer than a name in an archive may be.`);
  return succeed(await promisify(gzip)(createTar([...files].map(([name, data]) => ({ name, data })))));
}

export async function unpackFiles(archive: Buffer): Promise<Map<string, Buffer>> {
  // nanotar reads from the start of the memory behind a Buffer, which a small one shares with others.
  const tar = new Uint8Array(await promisify(gunzip)(archive));
  return new Map(parseTar(tar).map(({ name, data }) => [name, Buffer.from(data ?? [])]));
}
