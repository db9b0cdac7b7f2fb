import type { ReviewSet } from '@landfall/reviews';
import { siteOf } from './pages';

export { indexPage, PAGE_POLICY, repositoriesPage } from './pages';

/** Every file of a review's site, each made on demand: the pages, and under `set/` what they are made from. */
export function siteFiles(set: ReviewSet): Map<string, () => string> {
  const own = [...set.files].map(([file, bytes]) => [`set/${file}`, (): string => String(bytes)] as const);
  return new Map([...siteOf(set), ...own]);
}
