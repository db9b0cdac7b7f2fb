import type { Child } from '../servers';
import type { RunnerOptions } from './deployment';
import type { Site } from './site';

export interface RunnerSettings extends RunnerOptions {
  url: string;
  token: string;
  name: string;
  slots: number;
}

/** A runner gets a login and nothing else: no database, bus or object store. */
export function launchRunner(site: Site, { url, token, name, slots, labels = [], env }: RunnerSettings): Child {
  return site.launch('gate-runner', {
    LANDFALL_URL: url,
    LANDFALL_TOKEN: token,
    LANDFALL_RUNNER_NAME: name,
    LANDFALL_RUNNER_LABELS: labels.join(','),
    LANDFALL_SLOTS: String(slots),
    LANDFALL_CACHE_DIR: site.cacheFor(name),
    ...env,
  });
}
