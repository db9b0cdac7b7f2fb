import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Changes } from '../changes/changes.service';
import { topics } from '../changes/topics';
import { Results } from '../gates/results';
import { Mirrors } from '../mirror/mirrors.service';
import { isFromLaterRelease } from '../publication/landing-record';
import { Publisher } from '../publication/publisher.service';
import { Repositories } from '../repositories/repositories.service';
import type { Repository } from '../repositories/repository.entity';
import { Continuations } from '../retention/continuations.service';
import { Retainer } from '../retention/retainer.service';
import { Demand } from '../runs/demand.service';
import { Authorities } from './authority.service';
import { drawBoard, EMPTY_BOARD } from './board';
import { Boards } from './boards.service';
import { type Link, type Point, stopsIn } from './chain';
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
  busy: boolean;
  stems: string[];
  askedUpstreamAt: number;
}

/** A line that is just starting wants the true tip. A busy one learns of an outside push at the latest as it pushes. */
const FRESH_WHEN_IDLE_MS = 250;
const FRESH_WHEN_BUSY_MS = 10_000;

/** One pass over a repository's line: read, plan, then act. All that it decides comes from stored state. */
@Injectable()
export class Conductor {
  private readonly recollections = new Map<string, Recollection>();

  constructor(
    private readonly database: Database,
    private readonly repositories: Repositories,
    private readonly mirrors: Mirrors,

    private readonly authorities: Authorities,
    private readonly submissions: Submissions,
    private readonly surveyor: Surveyor,
    private readonly returns: Returns,
    private readonly retainer: Retainer,
    private readonly continuations: Continuations,
    private readonly demand: Demand,
    private readonly boards: Boards,
    private readonly publisher: Publisher,
    private readonly changes: Changes,
  ) {}

  /** True while anything is in the line. */
  async pass(name: string): Promise<boolean> {
    const stored = await this.repositories.get(name);
    const last = this.recollections.get(name) ?? {
      tip: stored.tip,
      front: [],
      busy: false,
      stems: [],
      askedUpstreamAt: 0,
    };
    this.recollections.set(name, last);
    const entries = await this.submissions.entries(name);
    if (entries.some(({ state }) => state === 'publishing')) {
      if (mayTryUpstream(stored)) this.recollect(last, await this.publisher.finish(stored));
      return true;
    }
    const busy = entries.some(({ holdsPlace, charge, request }) => holdsPlace || charge !== null || request !== null);
    const repository = busy
      ? await this.freshened(stored, last, entries)
      : await this.repositories.clearTrouble(stored);
    if (repository.tip !== last.tip) await this.returns.noteOvertaken(last.front.splice(0));
    last.tip = repository.tip;

    const results = await (await Results.open(this.database, name)).begin(last.stems);
    if (entries.length > 0) {
      const mirror = await this.mirrors.of(repository);
      const scene = {
        repository,
        results,
        mirror,
        acceptance: await this.authorities.acceptanceAt(mirror, repository.tip),
      };
      await this.advance(
        scene,
        entries.filter(({ landing }) => !isFromLaterRelease(landing)),
        last,
      );
    } else {
      await this.demand.declare('line', repository, results, []);
      await this.boards.post(name, EMPTY_BOARD);
      last.front = [];
    }
    last.busy = busy;
    last.stems = results.asked;
    return busy;
  }

  private async advance(scene: Scene, entries: Entry[], last: Recollection): Promise<void> {
    const { repository, mirror, results } = scene;
    const maxBatch = scene.acceptance.max_batch;
    const slots = Math.max(results.pool.slots, 1);
    if (await this.retainer.endLapsedTurns(scene, entries)) return this.changes.announce(topics.line(repository.name));
    const chain = await this.surveyor.survey(
      scene,
      entries.filter(({ holdsPlace }) => holdsPlace),
      maxBatch * slots,
    );
    // Whatever these change, they wake another pass to plan for.
    if (await this.continuations.review(scene, chain, entries)) return;
    for (const stop of stopsIn(chain)) await this.retainer.stop(scene, stop);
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
    const open = !repository.paused && mayTryUpstream(repository);
    last.front = open && !repository.trouble ? underWay(chain.links.slice(0, maxBatch)) : [];

    const members = open ? chain.links.slice(0, plan.publish) : [];
    const landed = members.length > 0 ? await this.publisher.publish(repository, members) : undefined;
    this.recollect(last, landed);
    await this.returns.actOn(scene, chain.held, landed ? members.length : 0);
    if (entries.some(({ ungranted }) => ungranted)) {
      const end = (points.at(-1) as Point).definition.commit;
      await this.returns.readmit(
        repository.name,
        (await this.authorities.acceptanceAt(mirror, end)).pre_authorized,
        landed ? await mirror.changedPaths(repository.tip, landed) : [],
      );
    }
  }

  private recollect(last: Recollection, landed: string | undefined): void {
    if (landed) Object.assign(last, { tip: landed, askedUpstreamAt: Date.now() });
  }

  /** An answer is always held against the trunk as it is now. */
  private async freshened(repository: Repository, last: Recollection, entries: Entry[]): Promise<Repository> {
    const usually = last.busy ? FRESH_WHEN_BUSY_MS : FRESH_WHEN_IDLE_MS;
    const freshFor = entries.some(({ request }) => request) ? 0 : usually;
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

/** The submissions that a gate has been begun or finished for, and that nothing else keeps from landing. */
function underWay(links: Link[]): number[] {
  const waiting = links.findIndex(({ hurdle }) => hurdle === 'declaration' || hurdle === 'variance');
  const free = waiting < 0 ? links : links.slice(0, waiting);
  const furthest = free.findLastIndex(({ jobs }) =>
    jobs.some(({ live, result }) => result ?? live?.state === 'running'),
  );
  return free.slice(0, furthest + 1).flatMap(({ entry }) => (entry.landing ? [] : entry.id));
}

function mayTryUpstream({ trouble }: Repository): boolean {
  return !trouble || trouble.retryAt <= Date.now();
}
