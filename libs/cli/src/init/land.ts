import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { TrunkView } from '@landfall/contracts';
import { CONFIG_FILE, step, succeed } from '@landfall/contracts/plain';
import type { Git } from '@landfall/git';
import { configFileIn, fileAt } from '../checkout/config';
import { commitAside } from '../checkout/draft';
import type { Place } from '../checkout/place';
import { openGate } from '../efforts/gate';
import type { Deadline } from '../waiting/deadline';
import { type Ended, follow, isPending } from '../waiting/follow';

const EFFORT = 'landfall-init';

/** Gates and lands the file as an effort that has no branch and no checkout. `place.git` runs at the clone's root. */
export async function landConfig(place: Place, trunk: TrunkView, file: Buffer, deadline: Deadline): Promise<Ended> {
  const { git, server, repository } = place;
  const blob = await git.run(['hash-object', '-w', '--stdin', '--path', CONFIG_FILE], { input: file });
  const message = `Add ${CONFIG_FILE}`;
  const commit = await commitAside(git.directory, {
    parent: trunk.commit,
    message,
    stage: (aside) => aside.run(['update-index', '--add', '--cacheinfo', `100644,${blob},${CONFIG_FILE}`]),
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
    : await withFileStaged(place, trunk, async () => {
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
 * Git refuses to fast-forward over an untracked file, even an identical one, but passes over one that is staged.
 * Moving the file aside instead would lose it if this process were killed.
 */
async function withFileStaged({ git, checkout }: Place, trunk: TrunkView, land: () => Promise<Ended>): Promise<Ended> {
  const untracked = await git.run(['ls-files', '--others', '--', CONFIG_FILE]);
  if (checkout.branch !== trunk.branch) return land();
  await git.run(['add', '--force', '--', CONFIG_FILE]);
  const ended = await land();
  if (untracked && !ended.ok && !isPending(ended)) await git.run(['update-index', '--force-remove', CONFIG_FILE]);
  return ended;
}

/** A draft that has landed will arrive with the trunk. Until then it would only make the checkout dirty. */
export async function clearLandedDraft(git: Git, draft: Buffer): Promise<void> {
  if ((await fileAt(git, 'HEAD', CONFIG_FILE)) || !(await configFileIn(git.directory))?.equals(draft)) return;
  await git.run(['update-index', '--force-remove', CONFIG_FILE]);
  await rm(join(git.directory, CONFIG_FILE));
}
