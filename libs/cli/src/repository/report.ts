import type { Figures, Output } from '@landfall/contracts';
import { count } from '@landfall/contracts/plain';
import { findPlace } from '../checkout/place';
import { everyPage } from '../server/pages';
import { type Reply, shown } from '../terminal/reply';
import { indented, paint, table } from '../terminal/style';
import { spanOf } from '../terminal/text';

const HEADING = ['AGENT', 'LANDED', 'RETURNED', 'FLAKES', 'MEAN WAIT', 'LONGEST'];

export async function report({ since }: { since?: number }): Promise<Reply> {
  const found = await findPlace();
  if (!found.ok) return found;
  const { server, repository } = found.data;
  const listed = await everyPage('agents', (page) => server.call('report', { repository, since_ms: since, ...page }));
  return shown(listed, (data) => [
    `${paint.bold(repository)} since ${data.since.slice(0, 16).replace('T', ' ')} UTC`,
    ...indented(summaryOf(data)),
    ...(data.agents.length > 0 ? ['', ...indented(table(data.agents.map(rowOf), HEADING))] : []),
  ]);
}

function summaryOf({ totals, returns, flaky_jobs }: Omit<Output<'report'>, 'next_offset'>): string[] {
  const { landed, returned, flakes, mean_wait_ms, longest_wait_ms, jobs_run, jobs_reused } = totals;
  const waits = landed > 0 ? `, after ${waitOf(mean_wait_ms)} on average and ${waitOf(longest_wait_ms)} at most` : '';
  const listed = (parts: string[]): string => (parts.length > 0 ? ` (${parts.join(', ')})` : '');
  return [
    `${landed} landed${waits}`,
    `${returned} returned${listed(returns.map((each) => `${each.code} ${each.count}`))}`,
    `${count(flakes, 'flake')}${listed(flaky_jobs.map((each) => `${each.job} ${each.count}`))}`,
    `${jobs_reused} of the landings' ${count(jobs_run + jobs_reused, 'job')} reused a result`,
  ];
}

function rowOf({
  agent,
  landed,
  returned,
  flakes,
  mean_wait_ms,
  longest_wait_ms,
}: Figures & { agent: string }): string[] {
  return [agent, ...[landed, returned, flakes].map(String), waitOf(mean_wait_ms), waitOf(longest_wait_ms)];
}

function waitOf(ms: number | null): string {
  return ms === null ? '-' : spanOf(ms);
}
