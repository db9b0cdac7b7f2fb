import type { Readable } from 'node:stream';

/** Up to `limit` bytes of what git prints, and whether that is all of them. The rest are never read. */
export async function headOf(bytes: Readable, limit: number): Promise<{ head: Buffer; whole: boolean }> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of bytes as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > limit) break;
  }
  return { head: Buffer.concat(chunks, Math.min(length, limit)), whole: length <= limit };
}
