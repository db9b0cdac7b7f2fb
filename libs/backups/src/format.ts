import { createHash, type Hash } from 'node:crypto';

/** A backup is a gzipped tar of these, in this order, and then its digests. */
export const members = {
  manifest: 'manifest.json',
  keys: 'encryption-keys.json',
  tables: 'tables/',
  objects: 'objects/',
  summary: 'summary.json',
};

export const DIGESTS = 'digests.json';

export interface Member {
  name: string;
  bytes: AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** Its message ends the sentence "The backup cannot be used: ...". */
export class UnusableBackupError extends Error {}

/** Tar wants each size in advance, which a stream cannot give. So a member comes in parts, and a full one is never its last. */
export const PART_BYTES = 1024 * 1024;

export function partName(member: string, index: number): string {
  return index === 0 ? member : `continued/${member}/${index}`;
}

/** A SHA-256 for each member, but one for all the objects, so that memory does not grow with their number. */
export class Digests {
  private readonly hashes = new Map<string, Hash>();

  add(member: string, part: Buffer): void {
    const section = member.startsWith(members.objects) ? members.objects : member;
    const hash = this.hashes.get(section) ?? createHash('sha256');
    this.hashes.set(section, hash.update(`${member}\0${part.length}\0`).update(part));
  }

  finish(): Buffer {
    const digests = [...this.hashes].map(([section, hash]) => [section, hash.digest('hex')]);
    return Buffer.from(JSON.stringify(Object.fromEntries(digests), null, 2));
  }
}
