import { newSecret } from '@landfall/embedded';
import getPort from 'get-port';
import { answers, type Child } from '../servers';
import { provideBacking } from './backing';
import type { DeployOptions, Service, Topology } from './deployment';
import { launchRunner } from './runner';
import type { Site } from './site';

interface Replica {
  service: Service;
  launch(): Child;
  child?: Child;
}

const HOST = '127.0.0.1';

export async function cluster(
  site: Site,
  { slots, env, landingReplicas, analysis }: Required<Omit<DeployOptions, 'bundles'>>,
): Promise<Topology> {
  const backing = await provideBacking();
  const port = await getPort({ host: HOST });
  const url = `http://${HOST}:${port}`;
  const [adminToken, runnerToken] = [newSecret(), newSecret()];

  const replica = (service: Service, own: NodeJS.ProcessEnv = {}): Replica => ({
    service,
    launch: () => site.launch(service, { ...backing.env, ...own, ...env }),
  });
  const services = [
    replica('gateway', {
      LANDFALL_HOST: HOST,
      LANDFALL_PORT: String(port),
      LANDFALL_ADMIN_TOKEN: adminToken,
      LANDFALL_RUNNER_TOKEN: runnerToken,
    }),
    replica('registry'),
    replica('judgment'),
    ...Array.from({ length: landingReplicas }, (_, index) =>
      replica('landing', { LANDFALL_CACHE_DIR: site.cacheFor(`landing-${index}`) }),
    ),
    ...(analysis ? [replica('analysis', { LANDFALL_CACHE_DIR: site.cacheFor('analysis') }), replica('publisher')] : []),
  ];
  const runner: Replica = {
    service: 'gate-runner',
    launch: () => launchRunner(site, { url, token: runnerToken, name: 'runner', slots, env }),
  };

  async function revive(replica: Replica): Promise<Child> {
    if (!replica.child?.running) await site.started((replica.child = replica.launch()));
    return replica.child;
  }

  return {
    url,
    adminToken,
    databaseUrl: backing.databaseUrl,
    natsUrl: backing.natsUrl,
    objects: backing.objects,

    async start() {
      const [gateway] = await Promise.all(services.map(revive));
      await gateway?.until(() => answers(`${url}/readyz`));
      await revive(runner);
    },
    async kill(service) {
      const doomed = [...services, runner].filter((replica) => replica.service === service);
      await Promise.all(doomed.map(async ({ child }) => child?.kill()));
    },
    async stop() {
      for (const { child } of [runner, ...services]) await child?.stop();
      await backing.stop();
    },
  };
}
