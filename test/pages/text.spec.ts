import { expect, it } from '@jest/globals';
import { indexPage, repositoriesPage } from '@landfall/publisher/pages';
import { declare, MARKUP, ODD_PATH, withEveryMark, withHostileText } from './drafts';
import { pagesIn, rendered, textOf } from './rendered';

const SHOWN = MARKUP.replace('\u202E', '‹U+202E›');

const site = await rendered(withEveryMark, withHostileText);

function citing(path: string, text: string, words: string) {
  return rendered((draft) => {
    draft.source.push({ path, text });
    declare(draft, { id: 'ARC-3', citations: [{ path, from: 1, to: 1, words }] });
  });
}

it('keeps markup as text, and spells out a bidi control, on every page', () => {
  const listing = { review: 'a'.repeat(64), commit: 'b'.repeat(40), since: null, method: 'codebase', current: true };
  const pages = [
    ...pagesIn(site).map(([, html]) => html),
    indexPage('shop', [{ ...listing, title: MARKUP, description: MARKUP, published_at: '2027-01-02T10:00:00Z' }]),
    repositoriesPage([MARKUP]),
  ];
  for (const html of pages) {
    expect(html).not.toMatch(/<img|<b id|<\/pre><\/title>|\u202E/);
    expect(textOf(html)).toContain(SHOWN);
  }
});

it('keeps source whole, coloured or not, and its path out of every address', () => {
  for (const page of ['source/1.html', 'source/2.html']) {
    const code = site
      .get(page)
      ?.match(/<pre.*?<\/pre>/gs)
      ?.join('');
    expect(textOf(code)).toBe(`// ${SHOWN}\nconst s = \`${SHOWN}\n\`;\n${'w'.repeat(3000)}\n`);
  }
  expect(site.get('source/1.html')).toContain('hljs-string');
  expect(textOf(site.get('source/1.html'))).toContain(ODD_PATH);
  expect([...site.keys()].filter((path) => !/^(\w+\/)*\w[\w.-]*$/.test(path))).toEqual([]);
});

it('says when it shortens a line of an excerpt', () => {
  expect(textOf(site.get('records/ARC-8.html'))).toMatch(/\nw{400}…\nSee the rest of 1 long line/);
});

it('sets a name in backticks as code', async () => {
  const statement = 'It calls `a<b`, and a ` stays.';
  const named = await rendered((draft) => declare(draft, { id: 'ARC-3', status: 'withdrawn', statement }));
  expect(named.get('records/ARC-3.html')).toContain('It calls <code>a&lt;b</code>, and a ` stays.');
});

it.each(['=1+1', '+1', '-1', '@SUM(A1)', ' =1+1', '\t=1+1', '\n=1+1'])('disarms %j in the CSV', async (title) => {
  const files = await rendered((draft) => declare(draft, { id: 'ARC-3', status: 'withdrawn', title }));
  expect(files.get('records.csv')).toContain(`,"'${title.trim()}",`);
});

it('shows a huge file whole, without colours or an element for each line', async () => {
  const page = (await citing('a.js', 'let a;\n'.repeat(100_000), 'let')).get('source/1.html') ?? '';
  expect(page.match(/let a;/g)).toHaveLength(100_000);
  expect(page.match(/data-line/g)).toHaveLength(2);
});

it('gives up colouring text on which a grammar is quadratic', async () => {
  const text = `let ${'a'.repeat(110_000)}`;
  const page = (await citing('a.ts', text, 'let')).get('source/1.html');
  expect(page?.includes(`>${text}\n`)).toBe(true);
});
