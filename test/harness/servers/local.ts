import { startPostgres } from '@landfall/embedded';
import getPort from 'get-port';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { answers, Child, type Command } from './child';
import {
  MINIO_HEALTH,
  minioEnvironment,
  NATS_CONFIG,
  NATS_READY,
  natsUrl,
  type Provider,
  type Server,
} from './provider';
import { checkout, scratchFolder } from './places';

const HOST = '127.0.0.1';
const NATS = join(checkout, '.servers/nats-server');
const MINIO = join(checkout, '.servers/minio');

/** `npm run servers` puts them there. */
export function hasLocalBinaries(): boolean {
  return existsSync(NATS) && existsSync(MINIO);
}

export const local: Provider = {
  postgres: () => inScratch('postgres', startPostgres),

  nats: (credentials, env) =>
    inScratch('nats', async (folder) => {
      const port = await getPort({ host: HOST });
      const args = ['--addr', HOST, '--port', String(port), '--config', NATS_CONFIG];
      const logFile = join(folder, 'log');
      const ready = (): boolean => readFileSync(logFile, 'utf8').includes(NATS_READY);
      return start({ program: NATS, args, env, logFile }, natsUrl(credentials, HOST, port), ready);
    }),

  minio: (credentials) =>
    inScratch('minio', async (folder) => {
      const address = `${HOST}:${await getPort({ host: HOST })}`;
      const args = ['server', '--quiet', '--address', address, join(folder, 'data')];
      const env = { ...minioEnvironment(credentials), HOME: folder };
      const url = `http://${address}`;
      return start({ program: MINIO, args, env, logFile: join(folder, 'log') }, url, () => answers(url + MINIO_HEALTH));
    }),
};

async function start(command: Command, url: string, ready: () => boolean | Promise<boolean>): Promise<Server> {
  const child = new Child(command);
  await child.until(ready);
  return { url, stop: () => child.kill() };
}

async function inScratch(name: string, startIn: (folder: string) => Promise<Server>): Promise<Server> {
  const scratch = scratchFolder(name);
  const server = await startIn(scratch.path);
  return { url: server.url, stop: () => server.stop().then(scratch.remove) };
}
