import { join } from 'node:path';

const PLACES = {
  lock: 'server.lock',
  announcement: 'server.json',
  adminToken: 'admin.token',
  encryptionKey: 'encryption.key',
  postgres: 'postgres',
  objects: 'objects',
  landingCache: 'cache/landing',
  analysisCache: 'cache/analysis',
  runnerCache: 'cache/runner',
};

export type Layout = Record<keyof typeof PLACES, string>;

/** Where the server keeps each thing. */
export function layoutOf(home: string): Layout {
  return Object.fromEntries(Object.entries(PLACES).map(([name, path]) => [name, join(home, path)])) as Layout;
}
