import type { Input, LimitView } from '@landfall/contracts';
import { everyPage } from '../server/pages';
import { type Reply, shown } from '../terminal/reply';
import { headline, paint, table } from '../terminal/style';
import { administer } from './administer';

/** The server knows the names, and lists them if it is given another. */
type Name = Input<'admin.limits.set'>['name'];

export async function listLimits(): Promise<Reply> {
  const listed = await administer((admin) => everyPage('limits', (page) => admin.call('admin.limits', page)));
  return shown(listed, ({ limits }) =>
    table(
      limits.map((limit) => [limit.name, String(limit.value), sourceOf(limit)]),
      ['NAME', 'VALUE', 'FROM'],
    ),
  );
}

export async function setLimit(name: string, value: number): Promise<Reply> {
  return shown(await administer((admin) => admin.call('admin.limits.set', { name: name as Name, value })), limitLines);
}

export async function resetLimit(name: string): Promise<Reply> {
  return shown(await administer((admin) => admin.call('admin.limits.reset', { name: name as Name })), limitLines);
}

function limitLines(limit: LimitView): string[] {
  return [headline(`${paint.bold(limit.name)} is ${limit.value} (${sourceOf(limit)}).`)];
}

function sourceOf({ source, variable }: LimitView): string {
  return source === 'environment' ? variable : source;
}
