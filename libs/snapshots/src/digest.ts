import { createHash } from 'node:crypto';
import { pipeline, type Readable, Transform } from 'node:stream';

export class DamagedObjectError extends Error {}

/** Passes bytes through. `digest` gives their SHA-256 once they have all gone by. */
export function digesting(source: Readable): { bytes: Readable; digest: () => string } {
  const hash = createHash('sha256');
  const bytes = new Transform({
    transform(chunk: Buffer, _encoding, pass): void {
      hash.update(chunk);
      pass(null, chunk);
    },
  });
  pipeline(source, bytes, () => undefined);
  return { bytes, digest: () => hash.copy().digest('hex') };
}

/** Hands bytes to `use`, and fails afterwards unless they had the expected SHA-256. */
export async function withDigest(
  source: Readable,
  expected: string,
  use: (bytes: Readable) => Promise<unknown>,
): Promise<void> {
  const { bytes, digest } = digesting(source);
  await use(bytes);
  if (digest() !== expected) throw new DamagedObjectError('The stored object does not match its digest.');
}
