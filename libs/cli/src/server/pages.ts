import { type Outcome, succeed } from '@landfall/contracts/plain';

const PAGE_SIZE = 200;

/** Reads every page of a listing, and gives the first with all the rows under `key`. */
export async function everyPage<
  Key extends string,
  Page extends Record<Key, unknown[]> & { next_offset: number | null },
>(
  key: Key,
  read: (page: { offset: number; limit: number }) => Promise<Outcome<Page>>,
): Promise<Outcome<Omit<Page, 'next_offset'>>> {
  const first = await read({ offset: 0, limit: PAGE_SIZE });
  if (!first.ok) return first;
  const { next_offset, ...whole } = first.data;
  for (let offset = next_offset; offset !== null;) {
    const page = await read({ offset, limit: PAGE_SIZE });
    if (!page.ok) return page;
    first.data[key].push(...page.data[key]);
    offset = page.data.next_offset;
  }
  return succeed(whole, first.next);
}
