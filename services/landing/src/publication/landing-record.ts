import {
  asked,
  authority,
  commitId,
  conclusion,
  decisionKind,
  fired,
  jobView,
  landingStatement,
  receipt,
  snapshot,
  variance,
} from '@landfall/contracts';
import { z } from 'zod';

export const RECORD_VERSION = 2;

/** The trunk that the submission was composed on, and the commit that it is there. */
const composed = { expected: commitId, commit: commitId };
const cleared = { authority, gated: landingStatement.shape.gated, jobs: z.array(jobView) };

const continuation = z.object({
  receipt,
  kind: decisionKind,
  /** What awaits the decision. */
  questions: z.array(asked),
  /** The retained copy, until it has been deleted. */
  copy: snapshot.optional(),
});
export type Continuation = z.infer<typeof continuation>;

const publication = z.object({
  ...cleared,
  conclusions: z.array(conclusion),
  variances: z.array(variance),
  advice: z.array(fired),
});
export type Publication = z.infer<typeof publication>;

/** How far one submission has come with one composition. Every view of a retained copy is read from this. */
const landingRecord = z.object({
  version: z.literal(RECORD_VERSION),
  ...composed,
  phase: z.enum(['awaiting-judgment', 'continuing', 'publishing', 'discarded']),
  continuation: continuation.optional(),
  /** Written with the intent, so that whoever finishes the push can report it and sign it. */
  publication: publication.optional(),
});
export type LandingRecord = z.infer<typeof landingRecord>;

const version1 = z
  .object({ version: z.literal(1), ...composed, ...cleared })
  .transform(({ version: _, expected, commit, ...rest }): LandingRecord => ({
    version: RECORD_VERSION,
    expected,
    commit,
    phase: 'publishing',
    publication: { ...rest, conclusions: [], variances: [], advice: [] },
  }));

/** Nothing may act on such a record, or write over it. */
export function isFromLaterRelease(stored: object | null): boolean {
  return stored !== null && 'version' in stored && Number(stored.version) > RECORD_VERSION;
}

export function readLandingRecord(stored: object): LandingRecord {
  if (isFromLaterRelease(stored)) throw new Error('A landing record was written by a later release. Upgrade this one.');
  return z.union([landingRecord, version1]).parse(stored);
}

export function readPublication(stored: object | null): Publication & { commit: string } {
  const record = stored && readLandingRecord(stored);
  if (!record?.publication) throw new Error('A submission that was cleared has no record of it.');
  return { ...record.publication, commit: record.commit };
}

export type Retained = LandingRecord & { continuation: Continuation };

/** The record, if it is of a composition that was served and has not been discarded. */
export function retainedIn({ landing }: { landing: object | null }): Retained | undefined {
  const record = landing && !isFromLaterRelease(landing) ? readLandingRecord(landing) : undefined;
  return record?.continuation && record.phase !== 'discarded'
    ? { ...record, continuation: record.continuation }
    : undefined;
}
