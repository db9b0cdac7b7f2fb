import { pathMatcher } from '@landfall/contracts';
import { Injectable } from '@nestjs/common';
import { Definitions } from '../gates/definitions.service';
import { Memo } from '../mirror/memo';
import type { Commit, Merge, Mirror } from '../mirror/mirror';
import type { Entry } from './submission.entity';

export type Composition =
  | { kind: 'unrelated' }
  | { kind: 'empty' }
  | { kind: 'conflict'; paths: string[] }
  /** With generators, it is a draft: they have yet to settle their paths, among which are all of `conflicts`. */
  | { kind: 'merged'; commit: string; generators: string[]; conflicts: string[] };

/** Merges a submission onto a base, with no checkout. The same submission and base always give the same commit. */
@Injectable()
export class Composer {
  private readonly compositions = new Memo<Composition>(5000);

  constructor(private readonly definitions: Definitions) {}

  compose(mirror: Mirror, base: string, entry: Entry): Promise<Composition> {
    return this.compositions.of(`${mirror.id} ${base} ${entry.id}`, async (): Promise<Composition> => {
      const [merge, onto, submitted] = await Promise.all([
        mirror.merge(base, entry.commit),
        mirror.commit(base),
        mirror.commit(entry.commit),
      ]);
      if (!merge) return { kind: 'unrelated' };
      const commit = await mirror.writeCommit(landingCommit(merge.tree, base, entry, submitted));
      const { generators, unsettled } = await this.generatorsFor(
        mirror,
        { base, submitted: entry.commit, commit },
        merge,
      );
      if (unsettled) return { kind: 'conflict', paths: merge.conflicts };
      if (merge.clean && merge.tree === onto.tree) return { kind: 'empty' };
      return { kind: 'merged', commit, generators, conflicts: merge.conflicts };
    });
  }

  /** The generators whose paths both sides changed, and whether a conflict lies beyond them. */
  private async generatorsFor(
    mirror: Mirror,
    { base, submitted, commit }: Record<'base' | 'submitted' | 'commit', string>,
    { clean, conflicts }: Merge,
  ): Promise<{ generators: string[]; unsettled: boolean }> {
    const config = await this.definitions.configAt(mirror, commit);
    const declared = Object.entries(config.ok ? config.data.generated : {});
    if (declared.length === 0) return { generators: [], unsettled: !clean };
    const fork = (await mirror.forkOf(base, submitted)) ?? base;
    const [ours, theirs] = await Promise.all([mirror.changedPaths(fork, base), mirror.changedPaths(fork, submitted)]);
    const due = declared
      .map(([name, { paths }]) => ({ name, owns: pathMatcher(paths) }))
      .filter(({ owns }) => ours.some(owns) && theirs.some(owns));
    const covered = conflicts.length > 0 && conflicts.every((path) => due.some(({ owns }) => owns(path)));
    return { generators: due.map(({ name }) => name), unsettled: !clean && !covered };
  }
}

/** Dated at submission, which is what makes it the same on every replica and after every restart. */
function landingCommit(tree: string, base: string, entry: Entry, submitted: Commit): string {
  const date = `${Math.floor(entry.submittedAt.getTime() / 1000)} +0000`;
  return [
    `tree ${tree}`,
    `parent ${base}`,
    `parent ${entry.commit}`,
    `author ${submitted.author} ${date}`,
    `committer Landfall <landfall@localhost> ${date}`,
    '',
    entry.message ?? `Land ${entry.effort}: ${submitted.subject.slice(0, 200)}`,
    '',
    `Landfall-Effort: ${entry.effort}`,
    `Landfall-Agent: ${entry.agent}`,
    '',
  ].join('\n');
}
