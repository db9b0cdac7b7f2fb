import { count, type NextStep, type Outcome, step } from '@landfall/contracts/plain';
import { connect } from '../server/server';
import { type Reply, shown } from '../terminal/reply';
import { table } from '../terminal/style';
import { linesOf } from '../terminal/text';

export type ListOptions = { deep?: boolean; offset?: number };
export type SearchOptions = { under?: string; offset?: number };
export type ReadOptions = { input?: string; from?: number; lines?: number };

export async function list(job: string, path: string | undefined, { deep, offset }: ListOptions): Promise<Reply> {
  const server = connect();
  if (!server.ok) return server;
  const listed = await server.data.call('analysis.ls', { job, path, deep, offset, limit: 200 });
  const more = (at: string): NextStep =>
    step(['analysis', 'ls', ...(deep ? ['--deep'] : []), '--offset', at, '--', job, path ?? '.'], 'for more');
  return shown(
    withMore(listed, (page) => page.next_offset, more),
    ({ entries }) =>
      table(
        entries.map(({ path: name, files, lines, unread }) => [
          name,
          `${files ? `${count(files, 'file')}, ` : ''}${unread ? `${unread}, not readable` : count(lines ?? 0, 'line')}`,
        ]),
      ),
  );
}

export async function search(job: string, pattern: string, { under, offset }: SearchOptions): Promise<Reply> {
  const server = connect();
  if (!server.ok) return server;
  const found = await server.data.call('analysis.search', { job, pattern, under, offset });
  const more = (at: string): NextStep =>
    step(
      ['analysis', 'search', ...(under ? [`--under=${under}`] : []), '--offset', at, '--', job, pattern],
      'for more',
    );
  return shown(
    withMore(found, (page) => page.next_offset, more),
    ({ matches }) =>
      matches.length > 0 ? matches.map(({ path, line, text }) => `${path}:${line}| ${text}`) : ['No line matches.'],
  );
}

export async function read(job: string, path: string | undefined, { input, from, lines }: ReadOptions): Promise<Reply> {
  const server = connect();
  if (!server.ok) return server;
  const page = await server.data.call('analysis.read', { job, path, input, from, lines });
  const what = path === undefined ? [job, `--input=${input}`] : ['--', job, path];
  const more = (at: string): NextStep => step(['analysis', 'read', '--from', at, ...what], 'to read on');
  return shown(
    withMore(page, ({ next }) => next, more),
    ({ text, lines: all }) => (text ? linesOf(text) : [`It has ${count(all, 'line')}.`]),
  );
}

function withMore<Page>(
  outcome: Outcome<Page>,
  placeOf: (page: Page) => number | null,
  more: (at: string) => NextStep,
): Outcome<Page> {
  const place = outcome.ok ? placeOf(outcome.data) : null;
  return place === null ? outcome : { ...outcome, next: [more(String(place))] };
}
