import type { Readable } from 'node:stream';

export interface StoredObject {
  key: string;
  modified: Date;
}

/** Bytes by key. Keys are paths of plain names. */
export abstract class ObjectStore {
  /** The object appears whole or, if `bytes` fails, not at all. */
  abstract put(key: string, bytes: Readable): Promise<void>;
  abstract get(key: string): Promise<Readable | undefined>;
  /** Deleting what is not there succeeds. */
  abstract delete(key: string): Promise<void>;
  /** Every object under a folder, at any depth. */
  abstract list(folder: string): AsyncIterable<StoredObject>;
}
