import type { Author, Blocker, Members, Reconciliation, Report, WorkerRole } from '@landfall/contracts';
import { type Evidence, reportMember } from '@landfall/reviews';
import type { Answer, Reply } from './answers';
import { isJudge, type Loop, loopOf, type Step } from './step';

export interface Done extends Step, Omit<Author, 'member'> {
  answer: unknown;
}

/** `member` is an analyst's name, `reconciliation`, `profile` or `synthesis`. */
export type Addressed = Blocker & { member: string };

/** A run's accepted answers, in the order of their acceptance. All else about a run follows from them. */
export class History {
  constructor(
    readonly analysts: string[],
    readonly done: Done[],
  ) {}

  has({ role, analyst, round }: Step): boolean {
    return this.done.some((each) => each.role === role && each.analyst === analyst && each.round === round);
  }

  /** As it would be with one more answer. */
  with(step: Step, answer: unknown): History {
    return new History(this.analysts, [...this.done, { ...step, answer, worker: '', driver: 'fleet', model: null }]);
  }

  /** As it stood when this round of one loop had ended. */
  upTo(loop: Loop, round: number): History {
    return new History(
      this.analysts,
      this.done.filter((each) => loopOf(each) !== loop || each.round <= round),
    );
  }

  answersOf<Role extends WorkerRole>(role: Role, analyst: string | null = null): Answer<Role>[] {
    return this.done.flatMap((each) =>
      each.role === role && each.analyst === analyst ? [each.answer as Answer<Role>] : [],
    );
  }

  latest<Role extends WorkerRole>(role: Role): Answer<Role> | undefined {
    return this.answersOf(role).at(-1);
  }

  blockersOf(loop: Loop, round: number): Addressed[] {
    return this.answersOf(loop.judge)[round - 1]?.blockers.map((blocker) => ({ member: loop.name, ...blocker })) ?? [];
  }

  /** The blockers that this step must answer. */
  blockersFor(step: Step): Addressed[] {
    const loop = loopOf(step);
    const member = step.analyst ?? memberOf(step);
    return loop && !isJudge(step)
      ? this.blockersOf(loop, step.round - 1).filter((blocker) => blocker.member === member)
      : [];
  }

  repliesIn(loop: Loop, round: number): Reply[] {
    const inRound = this.done.filter((each) => loopOf(each) === loop && each.round === round);
    return inRound.flatMap(({ answer }) => (answer as { answers?: Reply[] }).answers ?? []);
  }

  /** A patch takes the place of the record with its id, or is added. None takes a record away. */
  report(analyst: string): Report {
    const versions = this.answersOf('analyst', analyst);
    const records = new Map(
      versions.flatMap((version) => version.records.map((record) => [record.id, record] as const)),
    );
    return { coverage: versions.findLast(({ coverage }) => coverage)?.coverage ?? '', records: [...records.values()] };
  }

  /** An entry stays from the round that added it until a round closes it by name. */
  reconciliation(): Reconciliation {
    const rounds = this.answersOf('reconciler');
    const closed = rounds.flatMap(({ close = [] }) => close.map(({ id }) => id));
    const entries = rounds.flatMap((round) => round.entries).filter(({ id }) => !closed.includes(id));
    return { summary: rounds.at(-1)?.summary ?? '', entries };
  }

  /** The records, before any judge has spoken of them. */
  records(): Evidence {
    const reports = Object.fromEntries(this.analysts.map((analyst) => [analyst, this.report(analyst)]));
    return { reports, reconciliation: this.reconciliation() };
  }

  /** The records as their judge passed them, which is all that public text may rest on. */
  settled(): Evidence {
    return { ...this.records(), 'record-verification': this.member('record-judge') };
  }

  /** Whole only once every loop has ended. */
  members(): Partial<Members> {
    return {
      scope: this.latest('scope'),
      ...this.settled(),
      profile: this.member('profile-author'),
      'profile-verification': this.member('profile-judge'),
      synthesis: this.member('synthesis-author'),
      'synthesis-verification': this.member('synthesis-judge'),
    };
  }

  /** Everyone who had a hand in each member. */
  authors(): Author[] {
    return this.done.map(({ worker, driver, model, ...step }) => ({ member: memberOf(step), worker, driver, model }));
  }

  /** A role's last answer, without what belongs to its round. */
  member<Role extends WorkerRole>(role: Role): Answer<Role> | undefined {
    const latest = this.latest(role);
    if (!latest) return undefined;
    return Object.fromEntries(
      Object.entries(latest).filter(([key]) => key !== 'answers' && key !== 'lifted'),
    ) as Answer<Role>;
  }
}

function memberOf(step: Step): string {
  const loop = loopOf(step);
  if (step.analyst) return reportMember(step.analyst);
  if (step.role === 'reconciler') return 'reconciliation';
  if (!loop) return step.role;
  return step.role === loop.judge ? loop.judgment : loop.name;
}
