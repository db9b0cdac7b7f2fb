import { until } from '../../harness/fleet';
import type { Verdict } from '../oracle/ledger';
import type { Author } from './author';
import type { Run } from './run';
import { isComposed } from './targets';

const PATIENCE_MS = 300;

/** Everyone now does as they are asked, all at once, until all their work has landed. */
export async function landTheRest(run: Run, leanings: Verdict[]): Promise<void> {
  const unlanded = () => run.authors.filter((author) => !run.hasLanded(author));
  await until(async () => {
    await Promise.all(unlanded().map((author) => oblige(run, author, leanings[run.authors.indexOf(author)] ?? 'met')));
    await run.audit();
    return unlanded().length === 0;
  });
}

async function oblige({ calls, ledger }: Run, { effort, commit }: Author, leaning: Verdict): Promise<void> {
  const stop = await calls.submit(effort, commit, PATIENCE_MS);
  const serving = ledger.servings.findLast((each) => each.submitted === commit);
  if (stop?.ok !== false || !serving) return;
  if (stop.error.code === 'awaiting_variance') await calls.confirm(serving, PATIENCE_MS);
  if (stop.error.code === 'awaiting_judgment' && isComposed(serving)) await calls.answer(serving, leaning, PATIENCE_MS);
}
