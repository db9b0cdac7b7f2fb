import {
  itemId,
  MOST_RECORDS,
  profile,
  reconciliation,
  recordVerification,
  report,
  scope,
  sourceRecord,
  study,
  synthesis,
  synthesisVerification,
  verification,
  type WorkerRole,
  writing,
} from '@landfall/contracts';
import { z } from 'zod';
import type { Step } from './step';

const reply = z.strictObject({ blocker: itemId, outcome: z.enum(['corrected', 'declined']), reason: writing(800) });
export type Reply = z.infer<typeof reply>;

const reasoned = z.array(z.strictObject({ id: itemId, reason: writing(600) })).max(120);

// These three belong to a round, and are no part of any member.
const answers = z.array(reply).max(60).describe('One for each blocker that is addressed to you');
const close = reasoned.describe('Open entries that no longer hold. Every other one stays');
const lifted = reasoned.describe("The last judgment's limits that no longer hold. State every other one again");

/** In the first round, a worker answers with its member. */
const FIRST = {
  scope,
  analyst: report,
  reconciler: reconciliation,
  'record-judge': recordVerification,
  'profile-author': profile,
  'profile-judge': verification,
  'synthesis-author': synthesis,
  'synthesis-judge': synthesisVerification,
  transfer: study,
  landscape: study,
} satisfies Record<WorkerRole, z.ZodType>;

/** In a later one, reports and the reconciliation are patched, so that a rewrite cannot lose anything of them. */
const LATER = {
  ...FIRST,
  analyst: z.strictObject({
    answers,
    records: z.array(sourceRecord).max(MOST_RECORDS).describe('Only changed and new records, each whole'),
    coverage: report.shape.coverage.optional(),
  }),
  reconciler: reconciliation.extend({
    entries: reconciliation.shape.entries.describe('Only new entries'),
    close,
    answers,
  }),
  'record-judge': recordVerification.extend({ lifted }),
  'profile-author': profile.extend({ answers }),
  'profile-judge': verification.extend({ lifted }),
  'synthesis-author': synthesis.extend({ answers }),
  'synthesis-judge': synthesisVerification.extend({ lifted }),
};

/** An answer of any round. */
export type Answer<Role extends WorkerRole> = Role extends 'analyst'
  ? Partial<z.infer<(typeof LATER)[Role]>> & Pick<z.infer<typeof report>, 'records'>
  : z.infer<(typeof FIRST)[Role]> & Partial<z.infer<(typeof LATER)[Role]>>;

export function schemaFor({ role, round }: Step): z.ZodObject {
  return (round === 1 ? FIRST : LATER)[role];
}

/** As a worker is shown it. The patterns that only keep text from being blank or unprintable would bury the rest. */
export function publishedSchemaFor(step: Step): Record<string, unknown> {
  return z.toJSONSchema(schemaFor(step), {
    override({ jsonSchema }): void {
      if (jsonSchema.type !== 'string' || jsonSchema.maxLength === undefined) return;
      delete jsonSchema.pattern;
      delete jsonSchema.allOf;
    },
  });
}
