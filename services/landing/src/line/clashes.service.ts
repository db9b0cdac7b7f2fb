import type { Details } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { runnable } from '../gates/standing';
import { Memo } from '../mirror/memo';
import type { Wish } from '../runs/demand.service';
import { clears, jobAt } from './chain';
import { evenCuts } from './spacing';
import type { Charge, Entry } from './submission.entity';
import { type Scene, Surveyor } from './surveyor.service';

export type Clash = Details['clashes_with'];

/** Fixed, and not the number of free slots, so that every pass asks about the same compositions. */
const PARTS = 4;

/** Finds the landed work that a returned submission does not combine with. */
@Injectable()
export class Clashes {
  private readonly unseen = new Memo<string[]>(500);

  constructor(
    private readonly database: Database,
    private readonly surveyor: Surveyor,
  ) {}

  /** The last landing that its author had not seen and that changed one of the paths in conflict. */
  async behindConflict({ repository, mirror }: Scene, entry: Entry, base: string, paths: string[]): Promise<Clash> {
    const tip = paths.length > 0 ? await mirror.lastTipToChange(base, paths.slice(0, 100)) : undefined;
    return tip && !(await mirror.git.isAncestor(tip, entry.commit)) ? this.named(repository.name, tip) : undefined;
  }

  /**
   * The submission passed on the trunk that its author had, and fails on `charge.base`. Between them lies a landing
   * on which it first fails. Gives that, or the runs that the search needs next.
   */
  async behindRed(scene: Scene, entry: Entry, charge: Charge): Promise<{ clash: Clash } | { wishes: Wish[] }> {
    const { repository, mirror } = scene;
    if (!(await mirror.has(charge.base)) || !(await mirror.has(entry.commit))) return { clash: undefined };
    const tips = await this.unseen.of(`${charge.base} ${entry.commit}`, () =>
      mirror.unseenTips(charge.base, entry.commit),
    );
    let [passes, fails] = [-1, tips.length - 1];
    while (fails - passes > 1) {
      const wishes: Wish[] = [];
      for (const cut of evenCuts(passes, fails, PARTS)) {
        const point = await this.surveyor.pointOn(scene, tips[cut] as string, entry);
        if (!('definition' in point)) {
          if (point.kind !== 'regenerating') return { clash: undefined };
          wishes.push({ definition: point.point.definition, job: point.job });
          continue;
        }
        const job = jobAt(point, charge.job);
        const open = runnable(point.jobs, [charge.job]);
        if (open.some(({ stall }) => stall)) return { clash: undefined };
        if (clears(point, charge.job)) {
          passes = cut;
          wishes.length = 0;
        } else if (open.length === 0 || (job?.verdict === 'failed' && !job.flaky)) {
          fails = cut;
          break;
        } else wishes.push(...open.map((each) => ({ definition: point.definition, job: each })));
      }
      if (wishes.length > 0) return { wishes };
    }
    return { clash: await this.named(repository.name, tips[fails]) };
  }

  private async named(repository: string, commit: string | undefined): Promise<Clash> {
    if (commit === undefined) return undefined;
    const [landed] = await this.database.sql<{ effort: string }>`
      SELECT effort FROM submissions WHERE landed_as = ${commit} AND repository = ${repository}`;
    return { effort: landed?.effort ?? null, commit };
  }
}
