import { type Refusal, refuse } from '@landfall/contracts';

/**
 * A web page can point a name of its own at this machine, and its browser then takes this server for that page's own.
 * The Host header still carries that name. The port is not compared, since a tunnel changes it.
 */
export function refuseForeignHost(allowed: string[] | undefined, host = ''): Refusal | undefined {
  if (!allowed || allowed.includes(host.replace(/:\d+$/, '').toLowerCase())) return undefined;
  return refuse('forbidden', 'This server does not answer to that host name. Add it to LANDFALL_ALLOWED_HOSTS.');
}
