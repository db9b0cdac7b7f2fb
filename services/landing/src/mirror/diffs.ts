import type { Readable } from 'node:stream';
import { storable } from '../storage/storable';
import type { Mirror } from './mirror';

export function diffOf(mirror: Mirror, from: string, to: string, paths: string[] = []): Readable {
  return mirror.git.stream(['-c', 'core.quotePath=false', 'diff-tree', '-p', '--no-renames', from, to, '--', ...paths]);
}

/** Up to `limit` bytes, and whether that is all of them. The rest are never read. */
export async function headOf(bytes: Readable, limit: number): Promise<{ head: Buffer; whole: boolean }> {
  let head = Buffer.alloc(0);
  for await (const chunk of bytes) {
    head = Buffer.concat([head, chunk as Buffer]);
    if (head.length > limit) return { head: head.subarray(0, limit), whole: false };
  }
  return { head, whole: true };
}

export async function shortened(diff: Readable, limit: number): Promise<string> {
  const { head, whole } = await headOf(diff, limit);
  return storable(head.toString()) + (whole ? '' : '\n[The diff is cut short here.]\n');
}
