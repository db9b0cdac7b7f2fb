import { layoutOf, postgresUrlIn } from '@landfall/embedded';
import { FolderStore } from '@landfall/platform/objects';
import { readFileSync } from 'node:fs';
import { answers, type Child } from '../servers';
import type { DeployOptions, Topology } from './deployment';
import type { Site } from './site';

export function embedded(site: Site, { slots, env }: Required<Omit<DeployOptions, 'bundles'>>): Topology {
  const layout = layoutOf(site.home);
  let server: Child | undefined;
  let url = 'http://127.0.0.1:0';
  return {
    get url() {
      return url;
    },
    get adminToken() {
      return readFileSync(layout.adminToken, 'utf8').trim();
    },
    get databaseUrl() {
      return postgresUrlIn(layout.postgres);
    },
    objects: new FolderStore(layout.objects),

    async start() {
      if (server?.running) return;
      const settings = { LANDFALL_HOME: site.home, LANDFALL_PORT: new URL(url).port, LANDFALL_SLOTS: String(slots) };
      server = site.launch('embedded', { ...settings, ...env });
      await site.started(server);
      ({ url } = JSON.parse(readFileSync(layout.announcement, 'utf8')) as { url: string });
      await server.until(() => answers(`${url}/readyz`));
    },
    kill: async () => server?.kill(),
    stop: async () => server?.stop(),
  };
}
