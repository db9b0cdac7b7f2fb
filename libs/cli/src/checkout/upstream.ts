import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Git } from '@landfall/git';
import { worktreesOf } from './worktrees';

export interface Upstream {
  url: string;
  /** The clone has no origin, and so is its own upstream. */
  itself: boolean;
}

/** Git takes anything with a colon before its first slash for a URL, and the rest for a path. */
export const URL_LIKE = /^[^/]+:/;

export async function upstreamOf(git: Git): Promise<Upstream> {
  const remote = await git.attempt(['remote', 'get-url', 'origin']);
  const origin = remote.code === 0 ? remote.stdout.toString().replace(/\n$/, '') : undefined;
  if (origin && URL_LIKE.test(origin)) return { url: origin, itself: false };
  const [main] = await worktreesOf(git);
  const clone = await realpath(main.path);
  return origin ? { url: resolve(clone, origin), itself: false } : { url: clone, itself: true };
}
