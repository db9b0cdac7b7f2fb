import { afterAll, expect, it } from '@jest/globals';
import { indexPage } from '@landfall/publisher/pages';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inBrowser, PHONE, seriousFindings, sidewaysScroll, THEMES } from '../harness/browser';
import { MARKUP, withEveryMark, withHostileText } from './drafts';
import { pagesIn, rendered } from './rendered';

const sites = { plain: await rendered(withEveryMark), hostile: await rendered(withEveryMark, withHostileText) };
const listing = { review: 'a'.repeat(64), commit: 'b'.repeat(40), since: null, method: 'codebase', current: true };
const list = indexPage('shop', [
  { ...listing, title: 'W'.repeat(120), description: MARKUP, published_at: '2027-01-02T10:00:00Z' },
]);

const folder = mkdtempSync(join(tmpdir(), 'landfall-spec-'));
for (const [name, site] of Object.entries(sites)) {
  for (const [path, text] of [...site, ['list.html', list] as const]) {
    mkdirSync(dirname(join(folder, name, path)), { recursive: true });
    writeFileSync(join(folder, name, path), text);
  }
}
afterAll(() => rmSync(folder, { recursive: true }));

const urlOf = (path: string) => `${pathToFileURL(folder).href}/${path}`;

const KINDS = [
  ...['index', 'synthesis', 'profile', 'scope', 'report-security', 'reconciliation', 'record-verification'],
  ...['records', 'records/ARC-2', 'sources', 'source/1', 'list'],
].map((name) => `${name}.html`);

it.each(Object.entries(sites))('has only relative links, none broken, in the %s site', (_name, site) => {
  const root = 'file:///site/';
  const links = pagesIn(site).flatMap(([path, html]) =>
    [...html.matchAll(/<\w+ [^>]*?\b(?:href|src)="(?!data:)([^"]*)"/g)].map(
      ([, href = '']) => new URL(href, root + path).href,
    ),
  );
  const broken = links.filter((link) => {
    const [path = '', anchor] = link.replace(root, '').split('#');
    return !site.has(path) || (anchor && site.get(path)?.split(` id="${anchor}"`).length !== 2);
  });
  expect(broken).toEqual([]);
  const unlinked = pagesIn(site).filter(([path]) => !links.includes(root + path));
  expect(unlinked).toEqual([]);
});

inBrowser("a review's site, from a folder", (newPage) => {
  it('breaks no rule of its policy, and has no serious axe finding, in either theme', async () => {
    const page = await newPage();
    const problems: string[] = [];
    page.on('console', (message) => problems.push(message.text()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('request', (request) => request.url().startsWith(urlOf('')) || problems.push(request.url()));
    for (const path of KINDS) {
      await page.goto(urlOf(`plain/${path}`));
      for (const colorScheme of THEMES) {
        await page.emulateMedia({ colorScheme });
        problems.push(...(await seriousFindings(page)).map((finding) => `${path}, ${colorScheme}: ${finding}`));
      }
    }
    expect(problems).toEqual([]);
  });

  it('fits a phone, whatever was written', async () => {
    const page = await newPage({ viewport: PHONE });
    for (const path of [...KINDS, 'records/ARC-8.html']) {
      await page.goto(urlOf(`hostile/${path}`));
      expect({ path, scroll: await sidewaysScroll(page) }).toEqual({ path, scroll: 0 });
    }
  });

  it('leads from the overview to a line of source with scripts off', async () => {
    const page = await newPage({ javaScriptEnabled: false });
    await page.goto(urlOf('plain/index.html'));
    for (const name of ['Read the synthesis', 'DAT-2', 'src/server.js']) {
      await page.getByRole('link', { name }).first().click();
    }
    expect(await page.locator(':target + pre').innerText()).toContain('if (!request.user)');

    await page.getByRole('link', { name: 'Search' }).click();
    await page.waitForURL(urlOf('plain/records.html'));
    expect(await page.locator('#records li:visible').count()).toBe(8);
    expect(await page.getByRole('searchbox').count()).toBe(0);
  });

  it('searches records and claims, and keeps the query in the address', async () => {
    const page = await newPage();
    await page.goto(urlOf('plain/records.html'));
    const found = async (query: string) => {
      await page.getByRole('searchbox').fill(query);
      return page.locator('.results li:visible h3').allInnerTexts();
    };
    expect(await found('(.*')).toEqual([]);
    expect(await page.getByRole('status').innerText()).toBe('No matches');
    expect(await found('server.js AUTHORITY')).toEqual([expect.stringContaining('SEC-1')]);
    expect(await found('names price')).toEqual(['Finding 1 Prices come from the caller']);

    await page.keyboard.press('Enter');
    await page.reload();
    expect(await page.getByRole('status').innerText()).toBe('1 match');
  });
});
