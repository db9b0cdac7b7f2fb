import type { Fleet } from '../../harness/story';

export function scrape({ deployment }: Fleet, token?: string): Promise<Response> {
  return fetch(`${deployment.url}/metrics`, { headers: token ? { authorization: `Bearer ${token}` } : {} });
}

/** What the fleet's own token is shown, by series, less the prefix and the repository's label. */
export async function metricsOf(fleet: Fleet): Promise<Record<string, number>> {
  const text = await (await scrape(fleet, fleet.api.login.token)).text();
  const own = text.replace(new RegExp(`repository="${fleet.repository}",?`, 'g'), '').replaceAll('{}', '');
  return Object.fromEntries(
    [...own.matchAll(/^landfall_(\S+) (\S+)$/gm)].map(([, series = '', value]) => [
      series.replaceAll('"', ''),
      Number(value),
    ]),
  );
}
