import { Injectable } from '@nestjs/common';
import { Repositories } from '../repositories/repositories.service';
import { mayTryUpstream, type Repository } from '../repositories/repository.entity';
import type { Link } from './chain';
import { Returns } from './returns.service';

/** What this replica last saw of a trunk. Losing it costs a look at the upstream, and nothing else. */
interface Sighting {
  tip: string;
  at: number;
  /** The submissions whose gate a push from outside would spoil. */
  exposed: number[];
}

/** How old a look at the upstream may be. A busy line learns of an outside push at the latest as it pushes. */
const FRESH_FOR_MS = { answer: 0, start: 250, busy: 10_000 };

/** Watches the upstream for pushes from outside, on behalf of the line. */
@Injectable()
export class Lookout {
  private readonly sightings = new Map<string, Sighting>();

  constructor(
    private readonly repositories: Repositories,
    private readonly returns: Returns,
  ) {}

  /** The repository with a tip fresh enough for the occasion. A move counts against the gates that it spoiled. */
  async look(stored: Repository, occasion: keyof typeof FRESH_FOR_MS): Promise<Repository> {
    const last = this.sightingOf(stored);
    const due =
      stored.trouble?.kind === 'unreachable' ? mayTryUpstream(stored) : Date.now() - last.at >= FRESH_FOR_MS[occasion];
    const repository = due ? await this.ask(stored) : stored;
    if (due) last.at = Date.now();
    if (repository.tip !== last.tip) await this.returns.noteOvertaken(last.exposed.splice(0));
    last.tip = repository.tip;
    return repository;
  }

  /** Notes which of these links have a gate begun or finished, and nothing else to keep them from landing. */
  expose(repository: Repository, links: Link[]): void {
    const waiting = links.findIndex(({ hurdle }) => hurdle === 'declaration' || hurdle === 'variance');
    const free = (repository.paused ?? repository.trouble) ? [] : links.slice(0, waiting < 0 ? undefined : waiting);
    const furthest = free.findLastIndex(({ jobs }) =>
      jobs.some(({ live, result }) => result ?? live?.state === 'running'),
    );
    // A retained composition is not composed again: it goes stale.
    this.sightingOf(repository).exposed = free
      .slice(0, furthest + 1)
      .flatMap(({ entry }) => (entry.landing ? [] : entry.id));
  }

  /** The line's own push is no push from outside, and is as good as a look. */
  noteLanding(repository: Repository, tip: string): void {
    Object.assign(this.sightingOf(repository), { tip, at: Date.now() });
  }

  private async ask(stored: Repository): Promise<Repository> {
    const fresh = await this.repositories.refresh(stored);
    if (!fresh.ok) return this.repositories.noteTrouble(stored, 'unreachable', fresh.error.message);
    return stored.trouble?.kind === 'unreachable' ? this.repositories.clearTrouble(fresh.data) : fresh.data;
  }

  private sightingOf({ name, tip }: Repository): Sighting {
    const sighting = this.sightings.get(name) ?? { tip, at: 0, exposed: [] };
    this.sightings.set(name, sighting);
    return sighting;
  }
}
