import { type JobStanding, runnable } from '../gates/standing';
import type { Point } from './chain';

export interface Probe {
  /** An index into the points. */
  at: number;
  jobs: JobStanding[];
  /**
   * `land` gates a point in full, `search` narrows a red down, `confirm` checks a red before anyone is blamed, and
   * `reuse` lets a run finish that was begun for something else.
   */
  purpose: 'land' | 'search' | 'confirm' | 'reuse';
}

/** The probes chosen so far. Points that share a key share its run, and so its slot. */
export class Probes {
  readonly chosen: Probe[] = [];
  private readonly keys = new Set<string | undefined>();

  constructor(
    private readonly points: Point[],
    private readonly slots: number,
  ) {}

  add(at: number, purpose: Probe['purpose'], names?: string[]): void {
    this.take(at, purpose, runnable((this.points[at] as Point).jobs, names));
  }

  /** Adds the places that `next` offers, for as long as there are slots. */
  fill(purpose: Probe['purpose'], next: () => number | undefined, names?: string[]): void {
    while (this.keys.size < this.slots) {
      const at = next();
      if (at === undefined) return;
      this.add(at, purpose, names);
    }
  }

  /** A run begun for a composition that has since been remade is still of use if its key is. */
  keepRunning(after: number, upTo: number): void {
    for (let at = upTo; at > after; at--) {
      const orphans = runnable((this.points[at] as Point).jobs).filter(
        ({ key, live }) => live?.state === 'running' && !this.keys.has(key),
      );
      if (orphans.length > 0) this.take(at, 'reuse', orphans);
    }
  }

  places(purpose: Probe['purpose']): number[] {
    return this.chosen.filter((probe) => probe.purpose === purpose).map(({ at }) => at);
  }

  private take(at: number, purpose: Probe['purpose'], jobs: JobStanding[]): void {
    this.chosen.push({ at, purpose, jobs });
    for (const { key } of jobs) this.keys.add(key);
  }
}
