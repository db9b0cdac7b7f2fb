import { newSecret } from '@landfall/embedded';
import { GenericContainer, getContainerRuntimeClient, Wait } from 'testcontainers';
import {
  MINIO_HEALTH,
  minioEnvironment,
  NATS_CONFIG,
  NATS_READY,
  natsUrl,
  type Provider,
  type Server,
} from './provider';

const IMAGES = {
  postgres: 'postgres:18-alpine',
  nats: 'nats:2.10',
  // MinIO has withdrawn its own image, `minio/minio`.
  minio: 'bitnamilegacy/minio:2025.7.23-debian-12-r5',
};

export function dockerAnswers(): Promise<boolean> {
  return getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
}

export const docker: Provider = {
  postgres() {
    const password = newSecret();
    const container = new GenericContainer(IMAGES.postgres)
      .withEnvironment({ POSTGRES_PASSWORD: password, POSTGRES_INITDB_ARGS: '--encoding=UTF8 --no-locale' })
      .withCommand(['postgres', '--max_connections=200'])
      // The image starts the server once to set it up, and then again.
      .withWaitStrategy(Wait.forLogMessage('database system is ready to accept connections', 2));
    return start(container, 5432, (host, port) => `postgres://postgres:${password}@${host}:${port}/postgres`);
  },

  nats(credentials, env) {
    const container = new GenericContainer(IMAGES.nats)
      .withCopyFilesToContainer([{ source: NATS_CONFIG, target: '/landfall.conf' }])
      .withEnvironment(env)
      .withCommand(['--config', '/landfall.conf'])
      .withWaitStrategy(Wait.forLogMessage(NATS_READY));
    return start(container, 4222, (host, port) => natsUrl(credentials, host, port));
  },

  minio(credentials) {
    const container = new GenericContainer(IMAGES.minio)
      .withEnvironment(minioEnvironment(credentials))
      .withEntrypoint(['minio'])
      .withCommand(['server', '/tmp/data'])
      .withWaitStrategy(Wait.forHttp(MINIO_HEALTH, 9000));
    return start(container, 9000, (host, port) => `http://${host}:${port}`);
  },
};

async function start(
  container: GenericContainer,
  port: number,
  urlOf: (host: string, port: number) => string,
): Promise<Server> {
  const started = await container.withExposedPorts(port).start();
  return { url: urlOf(started.getHost(), started.getMappedPort(port)), stop: async () => void (await started.stop()) };
}
