import { Injectable } from '@nestjs/common';
import { defineRegeneration } from '../gates/definition';
import { Definitions } from '../gates/definitions.service';
import type { Results } from '../gates/results';
import type { JobStanding } from '../gates/standing';
import type { Mirror } from '../mirror/mirror';
import type { Repository } from '../repositories/repository.entity';
import { Snapshots } from '../snapshots/snapshots.service';
import { Authorities } from './authority.service';
import { type Chain, type Obstacle, obstacleOf, type Point } from './chain';
import { Composer, type Composition } from './composer.service';
import type { Entry } from './submission.entity';

/** What one pass over a repository reads from. */
export interface Scene {
  repository: Repository;
  mirror: Mirror;
  results: Results;
}

/** Gathers the facts that the planner needs: composes each submission on the one before, and looks up its results. */
@Injectable()
export class Surveyor {
  constructor(
    private readonly composer: Composer,
    private readonly definitions: Definitions,
    private readonly authorities: Authorities,
    private readonly snapshots: Snapshots,
  ) {}

  /** `depth` is how many submissions to look at, past which no runner could be reached anyway. */
  async survey(scene: Scene, entries: Entry[], depth: number): Promise<Chain> {
    const chain: Chain = { trunk: await this.trunkOf(scene), links: [], held: [] };
    for (const entry of entries) {
      if (chain.links.length === depth) break;
      const base = chain.links.at(-1) ?? chain.trunk;
      const placed = await this.place(scene, entry, base, base === chain.trunk);
      if ('definition' in placed) {
        chain.links.push({ ...placed, entry });
        continue;
      }
      const onTrunk =
        placed.kind === 'conflict' && (await this.composer.compose(scene.mirror, scene.repository.tip, entry));
      // A conflict with the trunk itself owes nothing to the work ahead, and need not wait for it.
      if (onTrunk && onTrunk.kind === 'conflict')
        chain.held.push({ entry, obstacle: onTrunk, base: scene.repository.tip, ahead: 0 });
      else chain.held.push({ entry, obstacle: placed, base: base.definition.commit, ahead: chain.links.length });
      // Were later work to go ahead, each landing would undo the regeneration, and it would never land.
      if (placed.kind === 'regenerating') break;
    }
    return chain;
  }

  /** `entry` composed on any commit, or why it cannot be. */
  async pointOn(scene: Scene, base: string, entry: Entry): Promise<Point | Obstacle> {
    const { repository, mirror, results } = scene;
    if (!(await mirror.has(entry.commit)) && !(await this.snapshots.restore(repository, entry.commit)))
      return { kind: 'lost' };
    const composition = await this.composer.compose(mirror, base, entry);
    const commit = composition.kind === 'merged' ? await this.regenerated(scene, composition) : composition;
    if (typeof commit !== 'string') return commit;
    const definition = await this.definitions.gateAt(mirror, commit, results.discredited);
    if (!definition.ok) return { kind: 'invalid', refusal: definition };
    return { definition: definition.data, jobs: await results.standing(definition.data) };
  }

  private async place(scene: Scene, entry: Entry, base: Point, baseIsTrunk: boolean): Promise<Point | Obstacle> {
    const point = await this.pointOn(scene, base.definition.commit, entry);
    if (!('definition' in point)) return point;
    const authority = await this.authorities.of(scene.mirror, entry, base.definition.commit, point.definition.commit);
    if (!('kind' in authority)) return { kind: 'ungranted', ungranted: authority };
    return obstacleOf(point, base, baseIsTrunk) ?? point;
  }

  /** Follows a draft through the stored result of each generator, to the commit that they settled on. */
  private async regenerated(scene: Scene, draft: Extract<Composition, { kind: 'merged' }>): Promise<string | Obstacle> {
    const { repository, mirror, results } = scene;
    let { commit } = draft;
    for (const name of draft.generators) {
      const source = await this.definitions.sourceAt(mirror, commit);
      if (!source.ok) return { kind: 'invalid', refusal: source };
      const definition = await defineRegeneration(source.data, name);
      const jobs = await results.standing(definition);
      const job = jobs[0] as JobStanding;
      const output = job.result?.output;
      if (job.confirmed) return { kind: 'conflict', paths: draft.conflicts, run: job.result?.id };
      if (!output || !('commit' in output))
        return { kind: job.stall ? 'stalled' : 'regenerating', point: { definition, jobs }, job };
      if (!(await this.snapshots.restore(repository, output.commit))) return { kind: 'lost' };
      commit = output.commit;
    }
    const marked = await mirror.withConflictMarkers(commit, draft.conflicts);
    return marked.length > 0 ? { kind: 'conflict', paths: marked } : commit;
  }

  /** A trunk with no usable configuration has no jobs, which is how the first configuration gets to land. */
  private async trunkOf({ repository, mirror, results }: Scene): Promise<Point> {
    const gate = await this.definitions.gateAt(mirror, repository.tip, results.discredited);
    const definition = gate.ok
      ? gate.data
      : { commit: repository.tip, tree: (await mirror.commit(repository.tip)).tree, jobs: [] };
    return { definition, jobs: await results.standing(definition) };
  }
}
