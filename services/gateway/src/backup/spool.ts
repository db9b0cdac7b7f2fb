import { randomUUID } from 'node:crypto';
import { open, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';

const READ_BYTES = 256 * 1024;

/** Lets a stream be read twice. Its file has no name, so not even a crash leaves a backup's keys on the disk. */
export async function withSpool<Value>(
  source: Readable,
  use: (read: () => Readable) => Promise<Value>,
): Promise<Value> {
  const path = join(tmpdir(), `landfall-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  // A read stream of the file's own would close it when destroyed.
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let position = 0; ;) {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(READ_BYTES), position });
      if (bytesRead === 0) return;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  }
  try {
    await rm(path);
    await writeFile(file, source);
    return await use(() => Readable.from(chunks(), { objectMode: false }));
  } finally {
    await file.close();
  }
}
