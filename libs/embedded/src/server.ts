import { analysisSettings, startAnalysis } from '@landfall/analysis';
import { limitsFrom } from '@landfall/contracts';
import { startGateRunner } from '@landfall/gate-runner';
import { startGateway } from '@landfall/gateway';
import { startJudgment } from '@landfall/judgment';
import { landingTuning, startLanding } from '@landfall/landing';
import { FolderStore, InProcessBus, type Platform } from '@landfall/platform';
import { log, type Running } from '@landfall/platform/process';
import { startPublisher } from '@landfall/publisher';
import { startRegistry } from '@landfall/registry';
import { rm } from 'node:fs/promises';
import { layoutOf } from './home/layout';
import { takeLock } from './home/lock';
import { keptSecret, makePrivateFolder, newSecret, writePrivateFile } from './home/private-files';
import { Parts } from './parts';
import { startPostgres } from './postgres/postgres';
import { codeOf } from './processes/system-error';
import type { Settings } from './settings';

export interface Announcement {
  url: string;
  pid: number;
}

const STOP_WITHOUT_DATABASE_MS = 3_000;

/** Every service in this process, over a PostgreSQL of its own. If the start fails, nothing is left running. */
export async function startServer(settings: Settings): Promise<Running & { announcement: Announcement }> {
  const parts = new Parts();
  try {
    return { announcement: await startParts(parts, settings), stop: () => parts.stop() };
  } catch (error) {
    await parts.stop();
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    throw new Error(`Port ${settings.port} is in use, so choose another with --port`, {
      cause: error,
    });
  }
}

async function startParts(parts: Parts, { home, port, slots, labels, allowedHosts }: Settings): Promise<Announcement> {
  const layout = layoutOf(home);
  await makePrivateFolder(home);
  parts.add({ stop: await takeLock(layout.lock) });
  const withdraw = (): Promise<void> => rm(layout.announcement, { force: true });
  await withdraw();
  parts.add({ stop: withdraw });

  const postgres = parts.add(await startPostgres(layout.postgres));
  void postgres.ended.then(async (ending) => {
    if (parts.stopping) return;
    log.fatal({ ending }, 'PostgreSQL has ended, so the server is stopping');
    setTimeout(() => process.exit(1), STOP_WITHOUT_DATABASE_MS);
    await withdraw();
    await parts.stop();
    process.exit(1);
  });

  const platform: Platform = {
    databaseUrl: postgres.url,
    bus: new InProcessBus(),
    objects: new FolderStore(layout.objects),
    limits: limitsFrom(process.env),
  };
  const tokens = { adminToken: await keptSecret(layout.adminToken), runnerToken: newSecret() };
  const encryptionKey = await keptSecret(layout.encryptionKey);
  await parts.addTogether([
    startRegistry(platform),
    startJudgment(platform),
    startAnalysis(platform, analysisSettings(layout.analysisCache)),
    startPublisher(platform),
    startLanding(platform, { directory: layout.landingCache, encryptionKey, ...landingTuning() }),
  ]);
  const { url } = parts.add(await startGateway(platform, { host: '127.0.0.1', port, allowedHosts, ...tokens }));
  const login = { url, token: tokens.runnerToken };
  parts.add(
    await startGateRunner({ login, name: 'embedded', labels, slots, directory: layout.runnerCache, hidden: [home] }),
  );

  const announcement = { url, pid: process.pid };
  await writePrivateFile(layout.announcement, `${JSON.stringify(announcement)}\n`);
  return announcement;
}
