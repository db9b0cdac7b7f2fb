export interface RunnerFacts {
  labels: string[];
  environment: string;
  slots: number;
  live: boolean;
  /** It takes no more jobs, but the results from its environment still count. */
  drained?: boolean;
}

/** The runners that may work for one repository, the most recently seen first. */
export class Pool {
  constructor(private readonly runners: RunnerFacts[]) {}

  get slots(): number {
    return this.runners.reduce((sum, { live, drained, slots }) => sum + (live && !drained ? slots : 0), 0);
  }

  /** The environments whose results count. While no runner is up, that is the last one's, so nothing is run again. */
  environments(labels: string[]): string[] {
    const able = this.able(labels);
    const live = able.filter((runner) => runner.live);
    return (live.length > 0 ? live : able.slice(0, 1)).map(({ environment }) => environment);
  }

  /** Why a job with these labels cannot run now, if it cannot. */
  lack(labels: string[]): string | undefined {
    const live = this.able(labels).filter((runner) => runner.live);
    if (live.some((runner) => !runner.drained)) return undefined;
    if (live.length > 0) return 'every runner that could take it is drained';
    return labels.length > 0 ? `no runner has the labels ${labels.join(', ')}` : 'no runner is connected';
  }

  get isDrained(): boolean {
    return this.slots === 0 && this.runners.some(({ live }) => live);
  }

  private able(labels: string[]): RunnerFacts[] {
    return this.runners.filter((runner) => labels.every((label) => runner.labels.includes(label)));
  }
}
