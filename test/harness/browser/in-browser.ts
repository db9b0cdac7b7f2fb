import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { chromiumPath, launchChromium } from './chromium';

/** Opens a page that shares no cookie with another, and that closes when its test ends. */
export type NewPage = (options?: BrowserContextOptions) => Promise<Page>;

/** Runs tests with one Chromium. Without one they are left out, which fails a run that requires everything. */
export function inBrowser(title: string, tests: (newPage: NewPage) => void): void {
  if (!chromiumPath) {
    return test(`${title}: left out, with no Chromium`, () =>
      expect(process.env.LANDFALL_REQUIRE_CLUSTER).not.toBe('1'));
  }
  describe(title, () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await launchChromium();
    });
    afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
    afterAll(() => browser.close());
    tests(async (options) => (await browser.newContext(options)).newPage());
  });
}
