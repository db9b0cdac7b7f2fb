import { authority, commitId, jobView, landingStatement } from '@landfall/contracts';
import { z } from 'zod';

const VERSION = 1;

/** How one submission lands. It is written with the intent, so that whoever finishes the push can report and sign it. */
const landingRecord = z.object({
  version: z.literal(VERSION),
  /** The trunk that it was composed on, and the commit that it is there. */
  expected: commitId,
  commit: commitId,
  authority,
  gated: landingStatement.shape.gated,
  jobs: z.array(jobView),
});
export type LandingRecord = z.infer<typeof landingRecord>;

export function newLandingRecord(facts: Omit<LandingRecord, 'version'>): LandingRecord {
  return { version: VERSION, ...facts };
}

/** Throws on a record from a later release, so that nothing acts on it or writes over it. */
export function readLandingRecord(stored: unknown): LandingRecord {
  const { version } = z.object({ version: z.number() }).parse(stored);
  if (version > VERSION)
    throw new Error(`A landing record has version ${version}, and this release reads ${VERSION}. Upgrade.`);
  return landingRecord.parse(stored);
}
