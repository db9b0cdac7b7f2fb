import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Definitions } from '../gates/definitions.service';
import { Results } from '../gates/results';
import { Mirrors } from '../mirror/mirrors.service';
import { Publisher } from '../publication/publisher.service';
import { Repositories } from '../repositories/repositories.service';
import type { Repository } from '../repositories/repository.entity';
import { Demand } from '../runs/demand.service';
import { Authorities } from './authority.service';
import { drawBoard, EMPTY_BOARD } from './board';
import { Boards } from './boards.service';
import type { Point } from './chain';
import { planLine } from './planner';
import { Returns } from './returns.service';
import type { Entry } from './submission.entity';
import { Submissions } from './submissions.service';
import { type Scene, Surveyor } from './surveyor.service';
import { trialsFor } from './trials';

/** What the last pass saw. Losing it costs a little time, and nothing else. */
interface Recollection {
  tip: string;
  /** The submissions that a push from outside would overtake. */
  front: number[];
  stems: string[];
  askedUpstreamAt: number;
}

/** A line that is just starting wants the true tip. A busy one learns of an outside push at the latest as it pushes. */
const FRESH_WHEN_IDLE_MS = 250;
const FRESH_WHEN_BUSY_MS = 10_000;
const STANDARD_MAX_BATCH = 64;

/** One pass over a repository's line: read, plan, then act. All that it decides comes from stored state. */
@Injectable()
export class Conductor {
  private readonly recollections = new Map<string, Recollection>();

  constructor(
    private readonly database: Database,
    private readonly repositories: Repositories,
    private readonly mirrors: Mirrors,
    private readonly definitions: Definitions,
    private readonly authorities: Authorities,
    private readonly submissions: Submissions,
    private readonly surveyor: Surveyor,
    private readonly returns: Returns,
    private readonly demand: Demand,
    private readonly boards: Boards,
    private readonly publisher: Publisher,
  ) {}

  /** True while anything is in the line. */
  async pass(name: string): Promise<boolean> {
    const stored = await this.repositories.get(name);
    const last = this.recollections.get(name) ?? { tip: stored.tip, front: [], stems: [], askedUpstreamAt: 0 };
    this.recollections.set(name, last);
    const entries = await this.submissions.entries(name);
    if (entries.some(({ state }) => state === 'publishing')) {
      if (mayTryUpstream(stored)) this.recollect(last, await this.publisher.finish(stored));
      return true;
    }
    const queued = entries.filter(({ state }) => state === 'queued');
    const repository =
      queued.length > 0 ? await this.freshened(stored, last) : await this.repositories.clearTrouble(stored);
    if (repository.tip !== last.tip) await this.returns.noteOvertaken(last.front);
    last.tip = repository.tip;

    const results = await (await Results.open(this.database, name)).begin(last.stems);
    if (entries.length > 0)
      await this.advance({ repository, results, mirror: await this.mirrors.of(repository) }, entries, last);
    else {
      await this.demand.declare('line', repository, results, []);
      await this.boards.post(name, EMPTY_BOARD);
      last.front = [];
    }
    last.stems = results.asked;
    return queued.length > 0;
  }

  private async advance(scene: Scene, entries: Entry[], last: Recollection): Promise<void> {
    const { repository, mirror, results } = scene;
    const config = await this.definitions.configAt(mirror, repository.tip);
    const maxBatch = config.ok ? config.data.acceptance.max_batch : STANDARD_MAX_BATCH;
    const slots = Math.max(results.pool.slots, 1);
    const ready = entries.filter(({ state, charge }) => state === 'queued' && !charge);
    const chain = await this.surveyor.survey(scene, ready, maxBatch * slots);
    const points = [chain.trunk, ...chain.links];

    const aside = [...(await this.returns.pursueCharges(scene, entries)), ...trialsFor(chain.held, slots)];
    const spared = Math.min(aside.filter(({ job }) => !job.stall).length, Math.floor(slots / 2));
    const failureRate = chain.links.length > 1 ? await this.failureRateOf(repository.name) : 0;
    const plan = planLine({ points, slots: slots - spared, maxBatch, failureRate });
    const probes = plan.probes.flatMap(({ at, jobs }) =>
      jobs.map((job) => ({ definition: (points[at] as Point).definition, job })),
    );

    await this.demand.declare('line', repository, results, [...probes, ...aside]);
    await this.boards.post(
      repository.name,
      drawBoard(
        chain,
        plan,
        entries.filter(({ charge }) => charge),
        results.pool,
      ),
    );
    last.front = chain.links.slice(0, maxBatch).map(({ entry }) => entry.id);

    const members = mayTryUpstream(repository) ? chain.links.slice(0, plan.publish) : [];
    const landed = members.length > 0 ? await this.publisher.publish(repository, members) : undefined;
    this.recollect(last, landed);
    await this.returns.actOn(scene, chain.held, landed ? members.length : 0);
    if (entries.some(({ ungranted }) => ungranted)) {
      const end = (points.at(-1) as Point).definition.commit;
      await this.returns.readmit(repository.name, await this.authorities.grantAt(mirror, end));
    }
  }

  private recollect(last: Recollection, landed: string | undefined): void {
    if (landed) Object.assign(last, { tip: landed, askedUpstreamAt: Date.now() });
  }

  private async freshened(repository: Repository, last: Recollection): Promise<Repository> {
    const freshFor = last.front.length > 0 ? FRESH_WHEN_BUSY_MS : FRESH_WHEN_IDLE_MS;
    const unreachable = repository.trouble?.kind === 'unreachable';
    if (unreachable ? !mayTryUpstream(repository) : Date.now() - last.askedUpstreamAt < freshFor) return repository;
    const fresh = await this.repositories.refresh(repository);
    last.askedUpstreamAt = Date.now();
    if (!fresh.ok) return this.repositories.noteTrouble(repository, 'unreachable', fresh.error.message);
    return unreachable ? this.repositories.clearTrouble(fresh.data) : fresh.data;
  }

  /** The share of recent submissions that were red in the line, taken to be one in twenty until there are some. */
  private async failureRateOf(repository: string): Promise<number> {
    const [recent] = await this.database.sql<{ rate: number }>`
      SELECT (count(charge) + 0.5)::float / (count(*) + 10) AS rate
      FROM (SELECT charge FROM submissions WHERE repository = ${repository} AND ended_at IS NOT NULL ORDER BY id DESC LIMIT 200) recent`;
    return recent?.rate ?? 0;
  }
}

function mayTryUpstream({ trouble }: Repository): boolean {
  return !trouble || trouble.retryAt <= Date.now();
}
