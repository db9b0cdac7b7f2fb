import { setTimeout as delay } from 'node:timers/promises';
import type { Page, Request } from 'playwright-core';
import { turnTo } from '../../harness/browser/console';
import { dataOf, type Member, submitAll } from '../../harness/fleet';
import type { BusyRepository } from './busy-repository';

export interface Seat extends BusyRepository {
  page: Page;
}

/** Longer than the console rests between two reads. */
const SETTLE_MS = 1000;
const CHURN_MS = 10_000;
const CHURN_PAUSE_MS = 100;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const begun = performance.now();
  await work();
  return performance.now() - begun;
}

/** Playwright's own waits look less and less often, which would round the times. */
function shows(page: Page, selector: string, text: string): Promise<unknown> {
  const found = ([within = '', wanted]: string[]) => document.querySelector(within)?.textContent === wanted;
  return page.waitForFunction(found, [selector, text], { polling: 'raf' });
}

const opening =
  (view: string) =>
  async ({ page, fleet }: Seat) => {
    await turnTo(page, fleet, 'nowhere');
    return timed(() => turnTo(page, fleet, view));
  };

/** What an owner does. Each gives how long it took, in milliseconds. */
export const errands: Record<string, (seat: Seat) => Promise<number>> = {
  'Open the line': opening('line'),
  'Open the inbox': opening('inbox'),
  'Open the fleet': opening('fleet'),
  'Open the history': opening('history'),
  'Open the report': opening('report'),

  async 'Approve, until it says so'({ page, fleet }) {
    await turnTo(page, fleet, 'inbox');
    await delay(SETTLE_MS);
    return timed(async () => {
      await page.locator('.slip .verdict button').first().dispatchEvent('click');
      await shows(page, '.slip .verdict', 'Approved');
    });
  },

  async 'An agent withdraws, until it shows'({ page, fleet, line }) {
    await turnTo(page, fleet, 'line');
    await delay(SETTLE_MS);
    const { waiting } = dataOf(await fleet.api.call('overview', { repository: fleet.repository }));
    const last = line.at(-1) as Member;
    const took = await timed(async () => {
      dataOf(await last.api.call('withdraw', { repository: fleet.repository, effort: last.name }));
      await shows(page, '.stat strong', (waiting.line - 1).toLocaleString('en'));
    });
    await submitAll(fleet, [last]);
    return took;
  },
};

export interface Traffic {
  'requests a second': number;
  'KiB a second': number;
  'longest frame, ms': number;
}

/** What one view costs while an agent leaves and rejoins the line as fast as the pauses allow. */
export async function underChurn({ page, fleet, line }: Seat, view: string): Promise<Traffic> {
  await turnTo(page, fleet, view);
  const sizes: Promise<number>[] = [];
  const count = (request: Request) => sizes.push(request.sizes().then(({ responseBodySize }) => responseBodySize));
  page.on('requestfinished', count);
  const longestFrame = page.evaluate(async (ms) => {
    let longest = 0;
    for (let last = performance.now(), end = last + ms; last < end; last = performance.now()) {
      await new Promise(requestAnimationFrame);
      longest = Math.max(longest, performance.now() - last);
    }
    return longest;
  }, CHURN_MS);
  const last = line.at(-1) as Member;
  const seconds =
    (await timed(async () => {
      for (const end = Date.now() + CHURN_MS; Date.now() < end; await delay(CHURN_PAUSE_MS)) {
        dataOf(await last.api.call('withdraw', { repository: fleet.repository, effort: last.name }));
        await submitAll(fleet, [last]);
      }
    })) / 1000;
  page.off('requestfinished', count);
  const bytes = (await Promise.all(sizes)).reduce((sum, each) => sum + each, 0);
  return {
    'requests a second': sizes.length / seconds,
    'KiB a second': bytes / 1024 / seconds,
    'longest frame, ms': await longestFrame,
  };
}
