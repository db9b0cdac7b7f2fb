export type Verdict = 'met' | 'unmet';

export const WATCHED = 'PLAN.md';

/** The whole of the watched file, on each side of a change. */
export interface Subject {
  before: string;
  after: string;
}

/** A request for a decision, as it was read when it arrived. */
export interface Serving {
  effort: string;
  submitted: string;
  /** None, if it is about a variance on the author's own tree. */
  composition?: { receipt: string; commit: string; subject: Subject };
  readAt: Date;
}

export interface Landing {
  effort: string;
  submitted: string;
  commit: string;
  onOwnTree: boolean;
  subject: Subject;
}

export const violations = {
  unjudged: 'landed without a conclusion on its exact subject',
  unwaived: 'landed an unmet conclusion without its own variance',
  copiedTwice: 'has two retained copies',
};

/** What was shown and what was said. It never learns from the server what the server has recorded. */
export class Ledger {
  readonly servings: Serving[] = [];
  private readonly verdicts = new Map<string, Verdict>();
  private readonly confirmed: Serving[] = [];

  /** A judge keeps to its first word on a subject, since only the server could say which of two racing words won. */
  judge(effort: string, subject: Subject, leaning: Verdict): Verdict {
    const verdict = this.verdictOn(effort, subject) ?? leaning;
    this.verdicts.set(keyOf(effort, subject), verdict);
    return verdict;
  }

  verdictOn(effort: string, subject: Subject): Verdict | undefined {
    return this.verdicts.get(keyOf(effort, subject));
  }

  confirm(serving: Serving): void {
    this.confirmed.push(serving);
  }

  hasConfirmed(serving: Serving): boolean {
    return this.confirmed.includes(serving);
  }

  violationBy(landing: Landing): string | undefined {
    if (landing.subject.before === landing.subject.after) return undefined;
    const verdict = this.verdictOn(landing.effort, landing.subject);
    if (!verdict) return violations.unjudged;
    if (verdict === 'unmet' && !this.confirmed.some((serving) => isAbout(serving, landing))) return violations.unwaived;
    return undefined;
  }
}

function isAbout({ submitted, composition }: Serving, landing: Landing): boolean {
  return composition ? composition.commit === landing.commit : submitted === landing.submitted && landing.onOwnTree;
}

function keyOf(effort: string, { before, after }: Subject): string {
  return JSON.stringify([effort, before, after]);
}
