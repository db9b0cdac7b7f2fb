import { z } from 'zod';
import { commitId, prose, tableName, timestamp } from './names';

export const receipt = z.string().regex(/^[\w-]{1,64}$/, 'must be a receipt, as it was served');

/** What a judge says: the ids of the checkpoints that hold, and of those that do not, each with its reason. */
export const answers = z.object({
  met: z.array(tableName).max(100).default([]),
  unmet: z
    .array(z.strictObject({ id: tableName, why: prose(2000).optional() }))
    .max(100)
    .default([]),
});
export type Answers = z.infer<typeof answers>;

/** A checkpoint's question about one subject. */
export const asked = z.object({ checkpoint: z.string(), subject: z.string() });
export type Asked = z.infer<typeof asked>;

export const conclusion = asked.extend({
  verdict: z.enum(['met', 'unmet']),
  why: z.string().nullable(),
  by: z.string(),
  at: timestamp,
});
export type Conclusion = z.infer<typeof conclusion>;

/** An owner's word. `relayed` means that an agent, named in `by`, passed it on. */
export const consent = z.object({ by: z.string(), at: timestamp, relayed: z.literal(true).optional() });
export type Consent = z.infer<typeof consent>;

/** It is for one composition, named by its receipt, or with null for a landing on the author's own tree. */
export const variance = z.object({ ...asked.shape, ...consent.shape, composition: receipt.nullable() });
export type Variance = z.infer<typeof variance>;

/** A commit of the trunk, or of the line. One that was pushed from outside has no effort. */
export const landingRef = z.object({ effort: z.string().nullable(), commit: commitId });
export type LandingRef = z.infer<typeof landingRef>;

/** A checkpoint whose trigger a change has met. */
export const fired = z.object({
  id: z.string(),
  question: z.string(),
  mode: z.enum(['stop', 'advise']),
  subject: z.string(),
  /** The first of the matched paths, and how many there are. */
  paths: z.array(z.string()),
  path_count: z.number(),
  /** The landings that the change would undo. */
  undoes: z.array(landingRef),
});
export type Fired = z.infer<typeof fired>;

/** A question as it is served, with all that its judge needs. */
export const question = fired.extend({
  /** Of the matched paths. It may be cut short, and then ends by saying so. */
  diff: z.string(),
  /** Whether this effort was last served this very subject. Null the first time. */
  same_subject: z.boolean().nullable(),
  /** How those paths differ from when this effort last concluded, and the landings that made them differ. */
  since: z
    .object({ last_verdict: conclusion.shape.verdict, diff: z.string(), landings: z.array(landingRef) })
    .nullable(),
  /** For a variance: the judge's reason that it is unmet. */
  why: z.string().nullable(),
});
export type Question = z.infer<typeof question>;

export const decisionKind = z.enum(['declaration', 'variance']);
export type DecisionKind = z.infer<typeof decisionKind>;

export const integrationJudgment = z.object({
  composition: receipt,
  kind: decisionKind,
  checkpoints: z.array(question),
});

export interface FileEntry {
  mode: string;
  id: string;
}

/** A file, link or submodule that differs between two trees. */
export interface ChangedFile {
  path: string;
  before?: FileEntry;
  after?: FileEntry;
  /** Lines added and removed. Only counted if a checkpoint asks, and never for a binary file. */
  lines?: number;
  /** Another effort's recent landing, from before which `after` comes. */
  undoes?: LandingRef;
}

/** A conclusion, with the change that its judge was looking at. */
export interface Judged extends Conclusion {
  base: string;
  commit: string;
}
