import { type Actor, type Answers, type Fired, type Outcome, succeed } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import type { Effort } from '../efforts/effort.entity';
import type { Mirror } from '../mirror/mirror';
import { Conclusions, hasAny, type Judge, newsIn } from './conclusions.service';
import { Firings } from './firings.service';
import { Questions } from './questions.service';
import { awaitingDeclaration } from './stops';
import { askedOf } from './weighing';

export interface Declaration {
  actor: Actor;
  effort: Effort;
  /** The trunk's tip, the commit at which the effort left it, and the commit to be proven. */
  trunk: string;
  base: string;
  commit: string;
  answers: Answers;
}

/** The questions that an author's own change raises, which are settled before any job is run for it. */
@Injectable()
export class Declarations {
  constructor(
    private readonly database: Database,
    private readonly firings: Firings,
    private readonly conclusions: Conclusions,
    private readonly questions: Questions,
  ) {}

  /** Records the answers, and gives what the change fires once nothing is left open. */
  async settle(
    mirror: Mirror,
    { actor, effort, trunk, base, commit, answers }: Declaration,
  ): Promise<Outcome<Fired[]>> {
    const judge: Judge = { repository: effort.repository, effortId: effort.id, effort: effort.name };
    const seen = { base, commit };
    const fired = await this.firings.of(mirror, { ...judge, ...seen }, trunk);
    if (!fired.ok) return fired;

    let unserved: string[] = [];
    const news = newsIn(answers, (await this.conclusions.weigh(effort.id, fired.data)).conclusions);
    if (hasAny(news)) {
      const stops = fired.data.filter(({ mode }) => mode === 'stop').map(askedOf);
      const valid = await this.conclusions.validate(effort.id, actor.name, stops, news);
      if (!valid.ok) return { ...valid, next: [{ command: 'landfall done', why: 'to be served the open questions' }] };
      ({ unserved } = valid.data);
      await this.database.transaction((transaction) =>
        this.conclusions.record(transaction, judge, seen, valid.data.conclusions),
      );
    }

    const { open } = await this.conclusions.weigh(effort.id, fired.data);
    if (open.length === 0) return succeed(fired.data);
    const served = await this.questions.serve(mirror, judge, seen, open, []);
    return served.ok ? awaitingDeclaration(commit, served.data, unserved) : served;
  }
}
