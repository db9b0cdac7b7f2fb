import { describe, expect, it } from '@jest/globals';
import { declare, withEveryMark } from './drafts';
import { pagesIn, rendered, textOf } from './rendered';

const site = await rendered(withEveryMark);
const read = (path: string) => textOf(site.get(path));

describe('marks', () => {
  it.each([
    ['ARC-1', /faulted/, ['index', 'synthesis', 'synthesis-verification', 'source/1']],
    ['ARC-2', /superseded/, ['index', 'profile', 'reconciliation', 'report-architecture']],
    ['ARC-4', /withdrawn/, ['profile', 'profile-verification', 'synthesis']],
    ['DAT-1', /qualified/, ['index', 'synthesis', 'profile', 'records/ARC-2', 'sources']],
    ['SEC-1', /disputed/, ['profile', 'reconciliation', 'records/DAT-2', 'source/2']],
    ['SEC-2', /limited/, ['synthesis', 'report-security']],
  ])('follow %s wherever a page names it', (id, mark, places) => {
    const mentions = pagesIn(site).flatMap(([path, html]) => {
      const blocks = html.replace(/<head>.*<\/head>/s, '').split(/<\/(?:p|li|td|th|h\d)>/);
      const afterId = blocks.flatMap((block) => block.split(new RegExp(`>[^<]*\\b${id}\\b`)).slice(1));
      const untilNextId = afterId.map((rest) => rest.split('<span class="id')[0] ?? '');
      return untilNextId.map((rest) => ({ path, marks: textOf(rest.match(/<span class="mark .*?<\/span>/g)?.join()) }));
    });
    expect(mentions.filter(({ marks }) => !mark.test(marks))).toEqual([]);
    const expected = [...places, 'records', 'record-verification', `records/${id}`].map((place) => `${place}.html`);
    expect(mentions.map(({ path }) => path)).toEqual(expect.arrayContaining(expected));
  });

  it('lead from a record that was superseded in two steps to the one that stands', () => {
    expect(read('synthesis.html')).toContain('ARC-3 A title claimed superseded (now DAT-1 qualified)');
    expect(read('records/ARC-3.html')).toContain('In its placeDAT-1');
    expect(site.get('records.csv')).toContain('"superseded (REC-4)","DAT-1"');
  });
});

it("opens with the description and the notice, and copies no member's sections", () => {
  expect(read('index.html')).toMatch(/The shop adds up a cart.*model assessments.*scope-worker \(fleet driver\)/s);
  expect(read('index.html')).not.toMatch(/Prices come from the caller|One file holds the cart|Carts do reach the disk/);
  const members = [...site.keys()].flatMap((path) => /^set\/(?!manifest|overview)(.*)\.json$/.exec(path)?.[1] ?? []);
  expect(members).toHaveLength(10);
  for (const member of members) expect(site.get('index.html')).toContain(`href="${member}.html"`);
});

it('puts the gravest finding first, and what the later judges found among the limitations', () => {
  expect(read('synthesis.html')).toMatch(/Finding 1Prices come from the caller.*Finding 2A small thing/s);
  const limitations = textOf(site.get('synthesis.html')?.split('id="limitations"')[1]);
  expect(limitations).toMatch(
    /It overlooks discounts.*One value rests on little.*The severity is a matter of opinion/s,
  );
});

it('shows the chosen value of an axis among the others, and an undetermined one too', async () => {
  const open = await rendered(({ members }) => Object.assign(members.profile.values[0]!, { value: 'undetermined' }));
  expect(read('profile.html')).toContain('Where does its state rest?files (chosen) In files on one diskdatabase In a');
  expect(textOf(open.get('profile.html'))).toContain('In a databaseundetermined (chosen)');
});

it('sets a record beside its lines, its verdict, its searches and what cites it', () => {
  const lines = site.get('records/DAT-1.html')?.match(/<pre.*?<\/pre>/s)?.[0];
  expect(textOf(lines)).toBe(
    "export function save(cart, disk) {\n  disk.write('cart.json', JSON.stringify(cart));\n}\n",
  );
  expect(lines).toMatch(/data-line="5".*hljs-keyword/);
  expect(site.get('records/DAT-1.html')).toContain('href="../source/1.html#L5"');
  expect(read('records/SEC-2.html')).toMatch(/Only src was searched.*Cited byFinding 2.*rate\|throttle in src/s);
});

it("never shows a citation's words", async () => {
  const citations = [{ path: 'src/cart.js', from: 1, to: 1, words: 'function    total' }];
  const pages = pagesIn(await rendered((draft) => declare(draft, { id: 'ARC-3', citations })));
  expect(pages.filter(([, html]) => textOf(html).includes('function    total'))).toEqual([]);
});
