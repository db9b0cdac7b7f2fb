import { isDeepStrictEqual } from 'node:util';
import type { Clone, Upstream } from '../../harness/fleet';
import { scratchFolder } from '../../harness/servers';
import { shell } from '../shell';
import type { Gate } from './gate';

// Nothing here asks Landfall anything. Each check says what is wrong, or gives nothing.

export interface Landing {
  start: string;
  /** The efforts on the upstream's trunk. */
  order: string[];
  submitted: Map<string, string>;
}

const OUTPUT_SHOWN = 2000;

export function coldRun(upstream: Upstream, commit: string, { setup, gate }: Gate): Promise<string | undefined> {
  return inFreshClone(upstream, commit, async ({ path }) => {
    for (const command of setup ? [setup, gate] : [gate]) {
      const { ok, output } = await shell(command, path);
      if (!ok) return `${commit} fails \`${command}\`:\n${output.slice(-OUTPUT_SHOWN)}`;
    }
  });
}

export async function redTips(upstream: Upstream, tips: string[], gate: Gate): Promise<string[]> {
  const faults = [];
  for (const tip of tips) faults.push(await coldRun(upstream, tip, gate));
  return faults.filter((fault) => fault !== undefined);
}

/** `authors` is a repository that has the submitted commits. */
export async function serialMergeFault(
  upstream: Upstream,
  authors: Clone,
  { start, order, submitted }: Landing,
): Promise<string | undefined> {
  if (!isDeepStrictEqual(order.toSorted(), [...submitted.keys()].sort())) {
    return `The trunk holds [${order.join(', ')}], but [${[...submitted.keys()].join(', ')}] were said to have landed.`;
  }
  const commits = order.flatMap((effort) => submitted.get(effort) ?? []);
  return inFreshClone(upstream, start, async ({ git }) => {
    await git.run(['fetch', '--quiet', '--no-tags', authors.path, ...commits]);
    for (const commit of commits) {
      const { code, stdout, stderr } = await git.attempt(['merge', '--no-ff', '--no-edit', commit]);
      if (code !== 0) return `git cannot merge ${commit}:\n${stdout.toString()}${stderr}`;
    }
    const paths = await git.list(['diff-tree', '-r', '--name-only', '-z', 'HEAD', await upstream.head()]);
    if (paths.length > 0) return `The trees differ in ${paths.join(', ')}.`;
  });
}

async function inFreshClone<Result>(
  upstream: Upstream,
  commit: string,
  use: (clone: Clone) => Promise<Result>,
): Promise<Result> {
  const scratch = scratchFolder('check');
  try {
    const clone = await upstream.cloneTo(scratch.path);
    await clone.git.run(['checkout', '--quiet', '--detach', commit]);
    return await use(clone);
  } finally {
    await scratch.remove();
  }
}
