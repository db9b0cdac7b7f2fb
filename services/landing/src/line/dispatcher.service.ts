import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Demand } from '../runs/demand.service';
import { drawBoard } from './board';
import { Boards } from './boards.service';
import type { Chain, Point } from './chain';
import { type Plan, planLine } from './planner';
import { Returns } from './returns.service';
import type { Entry } from './submission.entity';
import type { Scene } from './surveyor.service';
import { trialsFor } from './trials';

/** Has a surveyed chain planned, asks for the runs in that plan, and posts why each submission waits. */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly database: Database,
    private readonly returns: Returns,
    private readonly demand: Demand,
    private readonly boards: Boards,
  ) {}

  /** Work that is out of the chain, `charged` or held, gets up to half of the slots. */
  async dispatch(scene: Scene, chain: Chain, charged: Entry[]): Promise<Plan> {
    const { repository, results, acceptance } = scene;
    const slots = Math.max(results.pool.slots, 1);
    const aside = [...(await this.returns.pursueCharges(scene, charged)), ...trialsFor(chain.held, slots)];
    const spared = Math.min(aside.filter(({ job }) => !job.stall).length, Math.floor(slots / 2));

    const points = [chain.trunk, ...chain.links];
    const failureRate = chain.links.length > 1 ? await this.failureRateOf(repository.name) : 0;
    const plan = planLine({ points, slots: slots - spared, maxBatch: acceptance.max_batch, failureRate });
    const probes = plan.probes.flatMap(({ at, jobs }) => {
      const batch = chain.links.slice(Math.max(at - acceptance.max_batch, 0), at);
      const traces = batch.flatMap(({ entry }) => entry.trace ?? []);
      return jobs.map((job) => ({ definition: (points[at] as Point).definition, job, traces }));
    });

    await this.demand.declare('line', repository, results, [...probes, ...aside]);
    await this.boards.post(repository.name, drawBoard(chain, plan, charged, results.pool));
    return plan;
  }

  /** The share of recent submissions that were red in the line, taken to be one in twenty until there are some. */
  private async failureRateOf(repository: string): Promise<number> {
    const [recent] = await this.database.sql<{ rate: number }>`
      SELECT (count(charge) + 0.5)::float / (count(*) + 10) AS rate
      FROM (SELECT charge FROM submissions WHERE repository = ${repository} AND ended_at IS NOT NULL ORDER BY id DESC LIMIT 200) recent`;
    return recent?.rate ?? 0;
  }
}
