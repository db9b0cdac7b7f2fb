import {
  type Conclusion,
  type Fired,
  type Judged,
  type LandingRef,
  type Outcome,
  type Question,
  succeed,
} from '@landfall/contracts';
import { Messenger } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { diffOf, shortened } from '../mirror/diffs';
import type { Mirror } from '../mirror/mirror';
import { Conclusions, type Judge } from './conclusions.service';
import { askedOf } from './weighing';

/** Shared between all the diffs of one serving, which must fit in a message. */
const DIFF_BYTES = 32 * 1024;
const MOST_LANDINGS_NAMED = 10;

interface Seen {
  base: string;
  commit: string;
}

/** Puts questions to a judge, each with all that it takes to answer. */
@Injectable()
export class Questions {
  constructor(
    private readonly messenger: Messenger,
    private readonly conclusions: Conclusions,
  ) {}

  /** `concluded` gives the reasons, when the questions are unmet ones that go to an owner. */
  async serve(
    mirror: Mirror,
    judge: Judge,
    seen: Seen,
    fired: Fired[],
    concluded: Conclusion[],
  ): Promise<Outcome<Question[]>> {
    await this.conclusions.pass(judge.repository);
    const served = await this.messenger.ask('judgment.serve', {
      effort: judge.effortId,
      questions: fired.map(askedOf),
    });
    if (!served.ok) return served;
    const room = Math.floor(DIFF_BYTES / fired.length);
    const questions: Question[] = [];
    for (const [index, each] of fired.entries()) {
      const { sameSubject = null, last = null } = served.data.histories[index] ?? {};
      questions.push({
        ...each,
        diff: await shortened(diffOf(mirror, seen.base, seen.commit, each.paths), room),
        same_subject: sameSubject,
        since: last && last.subject !== each.subject ? await since(mirror, last, seen, each.paths, room) : null,
        why: concluded.find(({ subject }) => subject === each.subject)?.why ?? null,
      });
    }
    return succeed(questions);
  }
}

/** The commits that were judged last may never have landed, and may be gone. What is left of them is used. */
async function since(
  mirror: Mirror,
  last: Judged,
  now: Seen,
  paths: string[],
  room: number,
): Promise<Question['since']> {
  const [hasCommit, hasBase] = await Promise.all([mirror.has(last.commit), mirror.has(last.base)]);
  const [from, to] = hasCommit ? [last.commit, now.commit] : [last.base, now.base];
  const landings: LandingRef[] = [];
  for (const commit of hasBase ? await mirror.unseenTipsThatChange(now.base, last.base, paths) : []) {
    landings.push({ effort: (await mirror.commit(commit)).effort, commit });
  }
  return {
    last_verdict: last.verdict,
    diff: hasCommit || hasBase ? await shortened(diffOf(mirror, from, to, paths), room) : '',
    landings: landings.slice(-MOST_LANDINGS_NAMED),
  };
}
