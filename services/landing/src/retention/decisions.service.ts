import {
  type Answers,
  type Asked,
  type Consent,
  type Envelope,
  type Outcome,
  proofStatement,
  step,
  succeed,
  type Variance,
} from '@landfall/contracts';
import type { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { Conclusions, hasAny, newsIn } from '../judging/conclusions.service';
import type { Request, Submission } from '../line/submission.entity';
import { readLandingRecord, type Retained, retainedIn } from '../publication/landing-record';
import { json } from '../storage/storable';
import { Copies } from './copies.service';
import { cleanupFailed, notTheUnmetSet, receiptRequired, unknownReceipt } from './refusals';

/** What a caller of `accept` or `approve` has to say about judgments. */
export interface Word {
  by: string;
  answers: Answers;
  variances: string[];
  /** Given whenever there are variances. */
  consent?: Consent;
  receipt?: string;
}

/** What it comes to: a request for the line's next pass, or a way back into the line, or variances on the author's tree. */
export interface Decision {
  request?: Request;
  rejoin?: true;
  variances?: Variance[];
}

/** Checks a caller's word against the submission, which the caller holds locked. Nothing is written until all is sound. */
@Injectable()
export class Decisions {
  constructor(
    private readonly conclusions: Conclusions,
    private readonly copies: Copies,
  ) {}

  /** Without a receipt, a caller can only ask to be served, or decide on the conclusions in the author's own Proof. */
  async withoutReceipt(
    transaction: Database,
    word: Word,
    proof: Envelope,
    live?: Submission,
  ): Promise<Outcome<Decision>> {
    if (hasAny(word.answers)) return receiptRequired();
    const record = live && retainedIn(live);
    if (record) return succeed(record.phase === 'awaiting-judgment' && !live.request ? { request: {} } : {});

    // Whoever comes back to a stale decision is asking for it again, and the Proof does not know what it was about.
    const variances =
      word.variances.length > 0 && live?.state !== 'stale'
        ? variancesOn(unmetIn(proof), word, null)
        : succeed(undefined);
    if (!variances.ok) return variances;
    if (live?.state !== 'stale' && live?.state !== 'awaiting_variance') return succeed({ variances: variances.data });
    const failure = await this.copies.release(live, transaction);
    return failure ? cleanupFailed([failure]) : succeed({ variances: variances.data, rejoin: true });
  }

  async withReceipt(transaction: Database, word: Word, submission: Submission): Promise<Outcome<Decision>> {
    const record = submission.landing && readLandingRecord(submission.landing);
    if (record?.continuation?.receipt !== word.receipt || submission.state === 'withdrawn')
      return unknownReceipt(submission.effort);
    const retained = retainedIn(submission);
    if (!retained || submission.endedAt) return succeed({});

    const { kind, questions } = retained.continuation;
    const { conclusions: sent = [], variances: decided } = submission.request ?? {};
    const waits = retained.phase === 'awaiting-judgment' && sent.length === 0 && !decided;
    const news = newsIn(word.answers, [
      ...sent,
      ...(await this.conclusions.on(submission.effortId, retained.commit, transaction)),
    ]);
    if (hasAny(news))
      return this.answer(submission, { ...word, answers: news }, waits && kind === 'declaration' ? questions : []);
    if (word.variances.length > 0) return decide(word, retained, waits);
    return succeed(waits ? { request: {} } : {});
  }

  async apply(transaction: Database, { id }: Submission, { request, rejoin, variances }: Decision): Promise<void> {
    if (request) await transaction.sql`UPDATE submissions SET request = ${json(request)} WHERE id = ${id}`;
    if (variances)
      await transaction.sql`UPDATE submissions SET variances = ${json(variances)} WHERE id = ${id} AND ended_at IS NULL`;
    if (rejoin)
      await transaction.sql`UPDATE submissions SET state = 'queued', landing = NULL, position = nextval('positions') WHERE id = ${id}`;
  }

  private async answer({ effort, effortId }: Submission, word: Word, open: Asked[]): Promise<Outcome<Decision>> {
    if (word.variances.length > 0) return notTheUnmetSet([]);
    const valid = await this.conclusions.validate(effortId, word.by, open, word.answers);
    if (!valid.ok) return { ...valid, next: [step(['accept'], 'to be served the open questions')] };
    return valid.data.unserved.length > 0
      ? unknownReceipt(effort)
      : succeed({ request: { conclusions: valid.data.conclusions } });
  }
}

/** A repeat of a decision that is already being acted on changes nothing. */
function decide(
  word: Word,
  { continuation: { kind, questions, receipt } }: Retained,
  waits: boolean,
): Outcome<Decision> {
  const variances = variancesOn(kind === 'variance' ? questions : [], word, receipt);
  if (!variances.ok) return variances;
  return succeed(waits ? { request: { variances: variances.data } } : {});
}

function variancesOn(unmet: Asked[], { variances, consent }: Word, composition: string | null): Outcome<Variance[]> {
  const ids = unmet.map(({ checkpoint }) => checkpoint);
  const exact = new Set(variances).size === ids.length && ids.every((id) => variances.includes(id));
  if (!exact || !consent) return notTheUnmetSet(ids);
  return succeed(unmet.map(({ checkpoint, subject }) => ({ checkpoint, subject, composition, ...consent })));
}

function unmetIn({ payload }: Envelope): Asked[] {
  const { conclusions } = proofStatement.parse(JSON.parse(Buffer.from(payload, 'base64').toString()));
  return conclusions.filter(({ verdict }) => verdict === 'unmet');
}
