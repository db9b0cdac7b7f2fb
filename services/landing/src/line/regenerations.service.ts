import { Injectable } from '@nestjs/common';
import { defineRegeneration } from '../gates/definition';
import { Definitions } from '../gates/definitions.service';
import type { JobStanding } from '../gates/standing';
import { Snapshots } from '../snapshots/snapshots.service';
import type { Obstacle } from './chain';
import type { Composition } from './composer.service';
import type { Scene } from './surveyor.service';

const LONGEST_HOLD_UP_MS = 120_000;

@Injectable()
export class Regenerations {
  constructor(
    private readonly definitions: Definitions,
    private readonly snapshots: Snapshots,
  ) {}

  /** Follows a draft through the stored result of each generator, to the commit that they settled on. */
  async settle(
    { repository, mirror, results }: Scene,
    draft: Extract<Composition, { kind: 'merged' }>,
  ): Promise<string | Obstacle> {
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
}

/**
 * Later work waits for a regeneration, since each landing would undo it and it would never land. That patience ends
 * once it has failed, or has run for long.
 */
export function holdsUpLine(obstacle: Obstacle): boolean {
  if (obstacle.kind !== 'regenerating' || obstacle.job.verdict === 'failed') return false;
  const startedAt = obstacle.job.live?.startedAt;
  return !startedAt || Date.now() - startedAt.getTime() < LONGEST_HOLD_UP_MS;
}
