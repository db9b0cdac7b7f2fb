import { build } from 'esbuild';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decorators } from './decorators';
import { licenceNotices } from './licences';

const root = join(import.meta.dirname, '../..');
const dist = join(root, 'dist');

/** Libraries try these at run time, for features that Landfall does not use. */
const UNUSED_PEERS = [
  '@fastify/multipart',
  '@fastify/static',
  '@fastify/view',
  '@grpc/*',
  '@nestjs/platform-express',
  '@nestjs/websockets',
  'amqp-connection-manager',
  'amqplib',
  'class-transformer',
  'class-validator',
  'ioredis',
  'kafkajs',
  'mqtt',
  'pg-native',
];

/** Bundled CommonJS still calls `require` for Node's own modules. */
const PREAMBLE = `const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);`;

/** Writes `dist/NAME.js`, which needs nothing beside it, and the licences of what it holds. */
export async function bundle(name: string, entry: string): Promise<void> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: { [name]: entry },
    outdir: dist,
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    external: UNUSED_PEERS,
    banner: { js: PREAMBLE },
    plugins: [decorators],
    // Nest and TypeORM identify classes by name.
    keepNames: true,
    legalComments: 'eof',
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  await mkdir(dist, { recursive: true });
  await replace(join(dist, `${name}.licences.txt`), await licenceNotices(root, Object.keys(metafile.inputs)), 0o644);
  for (const { path, text } of outputFiles) await replace(path, executable(text), 0o755);
}

function executable(code: string): string {
  return code.startsWith('#!') ? code : `#!/usr/bin/env node\n${code}`;
}

/** A process that starts during a build reads the old file or the new one, never part of either. */
async function replace(path: string, contents: string, mode: number): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  await writeFile(draft, contents, { mode });
  await rename(draft, path);
}
