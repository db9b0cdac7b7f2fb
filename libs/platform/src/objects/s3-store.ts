import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type BucketItem, Client } from 'minio';
import { ObjectStore, type StoredObject } from './object-store';

export interface S3Settings {
  /** The endpoint, with the bucket as its path. */
  url: string;
  accessKey: string;
  secretKey: string;
}

const PART_BYTES = 16 * 1024 * 1024;

export class S3Store extends ObjectStore {
  private constructor(
    private readonly client: Client,
    private readonly bucket: string,
  ) {
    super();
  }

  static async open({ url, accessKey, secretKey }: S3Settings): Promise<S3Store> {
    const { hostname, port, protocol, pathname } = new URL(url);
    const bucket = pathname.replaceAll('/', '');
    const client = new Client({
      endPoint: hostname,
      port: Number(port),
      useSSL: protocol === 'https:',
      accessKey,
      secretKey,
      partSize: PART_BYTES,
    });
    if (!(await client.bucketExists(bucket))) await client.makeBucket(bucket).catch(unless('BucketAlreadyOwnedByYou'));
    return new S3Store(client, bucket);
  }

  /** Given a stream of unknown length, the client buffers parts of 500 MiB and misses its errors. So it gets a file. */
  async put(key: string, bytes: Readable): Promise<void> {
    const spool = join(tmpdir(), `landfall-${randomUUID()}`);
    try {
      await pipeline(bytes, createWriteStream(spool, { mode: 0o600 }));
      await this.client.fPutObject(this.bucket, key, spool);
    } finally {
      await rm(spool, { force: true });
    }
  }

  get(key: string): Promise<Readable | undefined> {
    return this.client.getObject(this.bucket, key).catch(unless('NoSuchKey'));
  }

  delete(key: string): Promise<void> {
    return this.client.removeObject(this.bucket, key);
  }

  async *list(folder: string): AsyncIterable<StoredObject> {
    for await (const item of this.client.listObjectsV2(this.bucket, `${folder}/`, true) as AsyncIterable<BucketItem>) {
      if (item.name !== undefined) yield { key: item.name, modified: item.lastModified };
    }
  }
}

function unless(code: string): (error: Error & { code?: string }) => undefined {
  return (error) => {
    if (error.code !== code) throw error;
    return undefined;
  };
}
