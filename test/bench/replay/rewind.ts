import { join } from 'node:path';
import { CONFIG_FILE } from '@landfall/contracts';
import { Git } from '@landfall/git';
import { type Clone, Stage, Upstream } from '../../harness/fleet';
import { configOf, type Gate } from './gate';

export interface Span {
  changes: number;
  until: string;
}

export interface PastChange {
  /** Its effort's name. */
  name: string;
  commit: string;
  subject: string;
}

/** A copy of a repository whose trunk has yet to get its last changes. */
export interface History {
  upstream: Upstream;
  /** It has the original commits, which the upstream lacks. */
  clone: Clone;
  stage: Stage;
  /** The rewound trunk with `landfall.toml` added, and the original commit that the changes lead to. */
  start: string;
  until: string;
  /** Oldest first. */
  changes: PastChange[];
  /** The tips that the trunk has reached since `start`, and the efforts that it has gained. */
  tips(): Promise<string[]>;
  landed(): Promise<string[]>;
  /** The paths in which the trunk differs from `until`, apart from `landfall.toml`. */
  differences(): Promise<string[]>;
}

export async function rewind(source: string, options: Span & Gate, directory: string): Promise<History> {
  const copy = new Git(join(directory, 'source.git'));
  await new Git(directory).run(['clone', '--quiet', '--bare', '--no-hardlinks', '--', source, copy.directory]);
  const [base, ...changes] = await firstParents(copy, options);
  const until = changes.at(-1)?.commit;
  if (!base || !until) throw new Error(`${options.until} is the first commit, so there is nothing to replay.`);

  const upstream = await Upstream.create(join(directory, 'upstream.git'));
  await upstream.git.run([
    'fetch',
    '--quiet',
    '--no-tags',
    '--update-shallow',
    copy.directory,
    `${base.commit}:refs/heads/${upstream.trunk}`,
  ]);
  const stage = new Stage(join(directory, 'stage'));
  const start = await upstream.push({ [CONFIG_FILE]: configOf(options, stage) });
  const clone = await upstream.cloneTo(join(directory, 'clone'));
  await clone.git.run(['fetch', '--quiet', '--no-tags', copy.directory, `${until}:refs/replay/until`]);

  const [tipsBefore, landedBefore] = await Promise.all([upstream.tips(), upstream.landed()]);
  return {
    upstream,
    clone,
    stage,
    start,
    until,
    changes,
    tips: async () => (await upstream.tips()).slice(tipsBefore.length),
    landed: async () => (await upstream.landed()).slice(landedBefore.length),
    async differences() {
      const paths = await clone.git.list(['diff', '--name-only', '-z', until, await fetchTrunk(clone)]);
      return paths.filter((path) => path !== CONFIG_FILE);
    },
  };
}

export async function fetchTrunk(clone: Clone): Promise<string> {
  await clone.git.run(['fetch', '--quiet', 'origin', 'HEAD']);
  return clone.git.run(['rev-parse', 'FETCH_HEAD']);
}

/** The last changes and the commit before them, oldest first. A short history gives fewer. */
async function firstParents(git: Git, { changes, until }: Span): Promise<PastChange[]> {
  const walk = ['--first-parent', '--reverse', `--max-count=${changes + 1}`, '--end-of-options', until, '--'];
  const entries = await git.list(['log', '-z', '--no-show-signature', '--format=%H%n%h%n%s', ...walk]);
  return entries.map((entry) => {
    const [commit = '', short, subject = ''] = entry.split('\n');
    return { name: `replay-${short}`, commit, subject };
  });
}
