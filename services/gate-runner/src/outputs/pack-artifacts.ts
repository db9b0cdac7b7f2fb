import { createReadStream } from 'node:fs';
import { lstat, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Header, type HeaderData, Pax } from 'tar';
import { matchingFiles } from './matching-files';

const BLOCK = 512;
const END_OF_ARCHIVE = Buffer.alloc(2 * BLOCK);

export interface Archive {
  size: number;
  open(): Readable;
}

interface Member {
  file: string;
  header: Buffer;
  size: number;
}

/**
 * A tar that depends on nothing but names, permissions and content, because its digest goes into other jobs' keys.
 * `tar.create` would not do: it records hard links, and cannot tell its size beforehand.
 */
export async function packArtifacts(root: string, patterns: string[]): Promise<Archive> {
  const members: Member[] = [];
  for (const path of await matchingFiles(root, patterns)) members.push(await memberAt(root, path));
  return {
    size: members.reduce(
      (sum, { header, size }) => sum + header.length + size + paddingOf(size),
      END_OF_ARCHIVE.length,
    ),
    open: () => Readable.from(bytesOf(members), { objectMode: false }),
  };
}

async function memberAt(root: string, path: string): Promise<Member> {
  const file = join(root, path);
  const stats = await lstat(file);
  const link = stats.isSymbolicLink() ? { linkpath: await readlink(file) } : undefined;
  const size = link ? 0 : stats.size;
  const kind: HeaderData = link ? { type: 'SymbolicLink', mode: 0o777 } : { type: 'File', mode: stats.mode & 0o777 };
  const header = Buffer.alloc(BLOCK);
  const needsPax = new Header({ path, size, ...link, ...kind, mtime: new Date(0) }).encode(header);
  return { file, size, header: needsPax ? Buffer.concat([new Pax({ path, size, ...link }).encode(), header]) : header };
}

async function* bytesOf(members: Member[]): AsyncGenerator<Buffer> {
  for (const { file, header, size } of members) {
    yield header;
    if (size > 0) yield* createReadStream(file, { end: size - 1 });
    if (paddingOf(size) > 0) yield Buffer.alloc(paddingOf(size));
  }
  yield END_OF_ARCHIVE;
}

function paddingOf(size: number): number {
  return (BLOCK - (size % BLOCK)) % BLOCK;
}
