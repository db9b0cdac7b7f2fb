import { randomUUID } from 'node:crypto';
import { Git, GitError } from '@landfall/git';
import { Memo } from './memo';
import { ObjectReader } from './object-reader';
import { Trees } from './trees';

export interface Commit {
  tree: string;
  parents: string[];
  /** `Name <address>` */
  author: string;
  subject: string;
  text: string;
}

export interface Merge {
  tree: string;
  clean: boolean;
  conflicts: string[];
}

/** This replica's bare copy of one repository. A commit that it has, it has with all its history. */
export class Mirror {
  /** New when the folder is made again, so that nothing remembered of the old one is trusted. */
  readonly id = randomUUID();
  readonly git: Git;
  readonly reader: ObjectReader;
  readonly trees: Trees;
  private readonly commits = new Memo<Commit>(2000);

  constructor(readonly directory: string) {
    this.git = Git.isolated(directory, { GIT_DIR: directory, GIT_LITERAL_PATHSPECS: '1' });
    this.reader = new ObjectReader(this.git);
    this.trees = new Trees(this.reader);
  }

  async has(commit: string): Promise<boolean> {
    return (await this.reader.info(commit))?.type === 'commit';
  }

  commit(id: string): Promise<Commit> {
    return this.commits.of(id, async () => {
      const text = (await this.reader.contents(id)).toString();
      const headEnd = text.indexOf('\n\n');
      const head = headEnd < 0 ? text : text.slice(0, headEnd);
      return {
        tree: head.slice('tree '.length, head.indexOf('\n')),
        parents: [...head.matchAll(/^parent (\w+)$/gm)].flatMap(([, parent]) => parent ?? []),
        author: /^author (.*>)/m.exec(head)?.[1] ?? 'Unknown <>',
        subject: /\S.*/.exec(text.slice(head.length))?.[0] ?? '',
        text,
      };
    });
  }

  writeCommit(text: string): Promise<string> {
    return this.git.run(['hash-object', '-t', 'commit', '-w', '--stdin'], { input: text });
  }

  /** Nothing if the two share no history. Conflicts are left in the tree, marked as git marks them. */
  async merge(ours: string, theirs: string): Promise<Merge | undefined> {
    const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
    const exit = await this.git.attempt(args);
    const [tree, ...conflicts] = exit.stdout.toString().split('\0').filter(Boolean);
    if (tree) return { tree, clean: exit.code === 0, conflicts };
    if (exit.stderr.includes('unrelated histories')) return undefined;
    throw new GitError(args, exit);
  }

  async withConflictMarkers(commit: string, paths: string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const found = await this.git.attempt(['grep', '-lzE', '^<{7} [0-9a-f]{40}', commit, '--', ...paths]);
    return found.stdout
      .toString()
      .split('\0')
      .filter(Boolean)
      .map((match) => match.slice(`${commit}:`.length));
  }

  async changedPaths(from: string, to: string): Promise<string[]> {
    const [before, after] = await Promise.all([this.commit(from), this.commit(to)]);
    return (await this.trees.changes(before.tree, after.tree)).map(({ path }) => path);
  }

  /** Every path that a commit beyond `base` touches, even if a later one undoes it. A merge touches what it adds. */
  async touchedPaths(commit: string, base: string): Promise<string[]> {
    const flags = ['--format=', '--name-only', '--no-renames', '--ignore-submodules=none', '-c', '--root', '-z'];
    return [...new Set(await this.git.list(['log', ...flags, commit, `^${base}`, '--']))];
  }

  /** The tips that the trunk passed through on its way to `tip` and that `commit` has not seen, oldest first. */
  async unseenTips(tip: string, commit: string): Promise<string[]> {
    return (await this.git.run(['rev-list', '--first-parent', '--reverse', tip, `^${commit}`]))
      .split('\n')
      .filter(Boolean);
  }

  /** The last tip of the trunk, up to `tip`, that changed one of the paths. */
  async lastTipToChange(tip: string, paths: string[]): Promise<string | undefined> {
    return (await this.git.run(['rev-list', '--first-parent', '--max-count=1', tip, '--', ...paths])) || undefined;
  }

  /** Merges the small packs that uploads leave. It drops no object, since few of them are named by a ref. */
  async tidy(): Promise<void> {
    await this.git.run(['repack', '-d', '--geometric=2', '--quiet', '--no-write-bitmap-index']);
    await this.git.run(['commit-graph', 'write', '--reachable', '--split', '--no-progress']);
    this.reader.close();
  }
}
