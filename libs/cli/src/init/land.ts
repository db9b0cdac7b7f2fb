import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { TrunkView } from '@landfall/contracts';
import { CONFIG_FILE, step, succeed } from '@landfall/contracts/plain';
import type { Git } from '@landfall/git';
import { fileAt } from '../checkout/config';
import { commitAside } from '../checkout/draft';
import type { Place } from '../checkout/place';
import { workingFile } from '../checkout/working-file';
import { openGate } from '../efforts/gate';
import { linesOf } from '../terminal/text';
import type { Deadline } from '../waiting/deadline';
import { type Ended, follow, isPending } from '../waiting/follow';

const EFFORT = 'landfall-init';

/** A file in the checkout that `init` can land. */
export interface Draft {
  path: string;
  content: Buffer;
}

/** Gates and lands the files as an effort that has no branch and no checkout. `place.git` runs at the clone's root. */
export async function landDrafts(place: Place, trunk: TrunkView, drafts: Draft[], deadline: Deadline): Promise<Ended> {
  const { git, server, repository } = place;
  const entries: string[] = [];
  for (const { path, content } of drafts) {
    const blob = await git.run(['hash-object', '-w', '--stdin', '--path', path], { input: content });
    entries.push('--cacheinfo', `100644,${blob},${path}`);
  }
  const paths = drafts.map(({ path }) => path);
  const message = paths.includes(CONFIG_FILE) ? `Add ${CONFIG_FILE}` : "Add Landfall to the agents' MCP settings";
  const commit = await commitAside(git.directory, {
    parent: trunk.commit,
    message,
    stage: (aside) => aside.run(['update-index', '--add', ...entries]),
  });
  const subject = { repository, effort: EFFORT, commit };

  const proven = await follow(await openGate(place, { effort: EFFORT, commit, rerun: true }, deadline), {
    server,
    deadline,
    awaited: { ...subject, operation: 'done' },
    readCheckout: () => Promise.resolve(succeed({ head: commit, clean: true })),
  });
  const ended = !proven.ok
    ? proven
    : await withStaged(place, trunk, paths, async () => {
        const first = await server.call('accept', { ...subject, message, confirmed: true, wait_ms: 0 });
        return follow(first, { server, deadline, awaited: { ...subject, operation: 'accept' } });
      });

  if (!isPending(ended)) await server.call('drop', { repository, effort: EFFORT });
  if (ended.ok) return ended;
  // The server's own suggestions are for an effort that has a checkout.
  const why = isPending(ended) ? 'to go on' : `to try again, once the cause or ${CONFIG_FILE} is mended`;
  return { ...ended, next: [step(['init', '--land'], why)] };
}

/**
 * Git refuses to fast-forward over an untracked or changed file, even an identical one, but passes over one that is
 * staged. Moving the files aside instead would lose them if this process were killed.
 */
async function withStaged(
  { git, checkout }: Place,
  trunk: TrunkView,
  paths: string[],
  land: () => Promise<Ended>,
): Promise<Ended> {
  if (checkout.branch !== trunk.branch) return land();
  const untracked = linesOf(await git.run(['ls-files', '--others', '--', ...paths]));
  await git.run(['add', '--force', '--', ...paths]);
  const ended = await land();
  if (!ended.ok && !isPending(ended)) await git.run(['update-index', '--force-remove', '--', ...untracked]);
  return ended;
}

/** A draft that has landed will arrive with the trunk. Until then it would only make the checkout dirty. */
export async function clearLandedDraft(git: Git, { path, content }: Draft): Promise<void> {
  const file = join(git.directory, path);
  if (!(await workingFile(file))?.equals(content)) return;
  if (await fileAt(git, 'HEAD', path)) return void (await git.run(['checkout', '--quiet', 'HEAD', '--', path]));
  await git.run(['update-index', '--force-remove', path]);
  await rm(file);
}
