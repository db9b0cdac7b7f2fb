import { type Limits, limitsFrom } from '@landfall/contracts';
import { z } from 'zod';
import type { Bus } from './bus/bus';
import { NatsBus } from './bus/nats-bus';
import type { ObjectStore } from './objects/object-store';
import { S3Store } from './objects/s3-store';
import { readEnvironment } from './process';

/** What a service stands on. It is all that differs between one process and a cluster. */
export interface Platform {
  databaseUrl: string;
  bus: Bus;
  objects: ObjectStore;
  limits: Limits;
}

/** The platform of a service that keeps no bytes, and so is given no credentials for them. */
export type PlatformWithoutObjects = Omit<Platform, 'objects'>;

export function clusterPlatform(): PlatformWithoutObjects {
  const env = readEnvironment({ LANDFALL_DATABASE_URL: z.string(), LANDFALL_NATS_URL: z.url() });
  return {
    databaseUrl: env.LANDFALL_DATABASE_URL,
    bus: new NatsBus(env.LANDFALL_NATS_URL),
    limits: limitsFrom(process.env),
  };
}

export function clusterObjects(): Promise<ObjectStore> {
  const env = readEnvironment({
    LANDFALL_S3_URL: z.url(),
    LANDFALL_S3_ACCESS_KEY: z.string(),
    LANDFALL_S3_SECRET_KEY: z.string(),
  });
  return S3Store.open({
    url: env.LANDFALL_S3_URL,
    accessKey: env.LANDFALL_S3_ACCESS_KEY,
    secretKey: env.LANDFALL_S3_SECRET_KEY,
  });
}
