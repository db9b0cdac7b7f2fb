import { join } from 'node:path';
import { count, type Outcome, shortId, succeed } from '@landfall/contracts/plain';
import type { ReviewSet } from '@landfall/reviews';
import { type Reply, shown } from '../terminal/reply';
import { headline, noticeLines, paint } from '../terminal/style';
import { fillFolder, vacantFolder } from './out-folder';
import { reader } from './reader';
import { loadReview } from './review-sets';

interface Verified {
  review: string;
  repository: string;
  commit: string;
  title: string;
  /** The paths of the source that it holds, whole. */
  source: string[];
  files: number;
  /** Null if nothing was to be written. */
  path: string | null;
}

export async function handoff(review: string | undefined, out: string | undefined): Promise<Reply> {
  return shown(await deliver(review, out, ({ files }) => Promise.resolve(files)), (data) =>
    report(data, data.path === null ? 'It is whole.' : `Wrote its ${count(data.files, 'file')} to ${data.path}.`),
  );
}

export async function exportSite(review: string | undefined, out: string): Promise<Reply> {
  return shown(await deliver(review, out, render), (data) =>
    report(data, `Wrote its site, which opens at ${join(data.path ?? out, 'index.html')}`),
  );
}

async function render(set: ReviewSet): Promise<Map<string, string>> {
  const { siteFiles } = await reader();
  return new Map([...siteFiles(set)].map(([name, text]) => [name, text()]));
}

async function deliver(
  review: string | undefined,
  out: string | undefined,
  filesOf: (set: ReviewSet) => Promise<ReadonlyMap<string, Buffer | string>>,
): Promise<Outcome<Verified>> {
  const folder = out === undefined ? succeed(null) : await vacantFolder(out);
  if (!folder.ok) return folder;
  const set = await loadReview(review);
  if (!set.ok) return set;
  const files = await filesOf(set.data);
  const written = folder.data ? await fillFolder(folder.data, files) : succeed({ path: null, files: files.size });
  if (!written.ok) return written;
  const { id, overview, source } = set.data;
  const { repository, commit } = overview.identity;
  return succeed({
    review: id,
    repository,
    commit,
    title: overview.title,
    source: [...source.keys()],
    ...written.data,
  });
}

function report({ review, repository, commit, source }: Verified, ending: string): string[] {
  return [
    headline(`Verified the review of ${paint.bold(repository)} at ${shortId(commit)}. ${ending}`),
    paint.dim(`  id ${review}`),
    ...noticeLines([`It holds ${count(source.length, 'file')} of the source, whole.`]),
  ];
}
