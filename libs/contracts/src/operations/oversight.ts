import { z } from 'zod';
import { commitId, timestamp } from '../names';
import { landingStatement, proofStatement } from '../statements';
import { pointView, trunkView } from '../views';
import { briefWaitMs, inRepository, nothing, type Operation, page, paged } from './operation';

const YEAR_MS = 366 * 86_400_000;

const ending = z.object({
  id: z.number(),
  effort: z.string(),
  agent: z.string(),
  submitted: commitId,
  state: z.enum(['landed', 'returned', 'withdrawn']),
  /** Null unless it landed, and changed something. */
  landed_as: commitId.nullable(),
  /** The error code and the start of its message, unless it landed. */
  code: z.string().nullable(),
  message: z.string().nullable(),
  /** The run that it was returned for. */
  run: z.number().nullable(),
  waited_ms: z.number(),
  ended_at: timestamp,
});
export type EndedSubmission = z.infer<typeof ending>;

const figures = z.object({
  landed: z.number(),
  returned: z.number(),
  flakes: z.number(),
  /** From submission to landing. Null if nothing landed. */
  mean_wait_ms: z.number().nullable(),
  longest_wait_ms: z.number().nullable(),
  /** Of the gates that let each submission land. */
  jobs_run: z.number(),
  jobs_reused: z.number(),
});
export type Figures = z.infer<typeof figures>;

const reads = { service: 'landing', role: 'viewer', effect: 'read' } as const;

export const oversightOperations = {
  overview: {
    summary: 'Count what waits in a repository. With `seen` and `wait_ms`, wait until its line or its gates change',
    ...reads,
    input: inRepository.extend({ seen: z.string().max(100).optional(), wait_ms: briefWaitMs }),
    output: z.object({
      trunk: trunkView,
      paused: z.boolean(),
      /** Submissions that wait on the line itself, on an owner, and on their agents. */
      waiting: z.object({ line: z.number(), owner: z.number(), agent: z.number() }),
      oldest_submitted_at: timestamp.nullable(),
      /** How many hold a place in the line, and its first points. Of neighbours that are all green, only the last is here. */
      placed: z.number(),
      points: z.array(pointView.extend({ place: z.number(), effort: z.string() })),
      /** Authors' gates that are under way. */
      proving: z.number(),
      runs: z.object({ running: z.number(), queued: z.number(), slots: z.number() }),
      /** Send this back as `seen`. */
      mark: z.string(),
      /** It changes only when the inbox does. */
      inbox_mark: z.string(),
    }),
  },
  history: {
    summary: 'List the submissions that have landed, been returned or been withdrawn, the latest first',
    ...reads,
    input: inRepository.extend({ before: z.coerce.number().int().positive().optional(), limit: paged.limit }),
    /** Send `next_before` as `before` for the next page. It is null on the last. */
    output: z.object({ endings: z.array(ending), next_before: z.number().nullable() }),
  },
  proof: {
    summary: "Read what a landed commit's note says. This is the server's word; `landfall verify` checks it",
    ...reads,
    input: inRepository.extend({ commit: commitId }),
    output: z.object({
      landing: landingStatement.omit({ proof: true }),
      proof: proofStatement,
      /** The id of the key that signed the Proof. */
      key: z.string(),
      note: z.enum(['pending', 'written']),
    }),
  },
  report: {
    summary: 'Sum up what landed, was returned, flaked and waited: in all, over time and by agent',
    ...reads,
    /** The page is of `agents`. */
    input: inRepository.extend({
      since_ms: z.coerce
        .number<number>()
        .min(60_000, 'must be at least a minute')
        .max(10 * YEAR_MS, 'must be at most ten years')
        .default(7 * 86_400_000),
      ...paged,
    }),
    output: z.object({
      /** The start of the minute in which the period begins. */
      since: timestamp,
      totals: figures,
      /** Each of `series` covers this long from its `at`. */
      step_ms: z.number(),
      series: z.array(figures.extend({ at: timestamp })),
      agents: z.array(figures.extend({ agent: z.string() })),
      /** The commonest of each. */
      returns: z.array(z.object({ code: z.string(), count: z.number() })),
      flaky_jobs: z.array(z.object({ job: z.string(), count: z.number() })),
      ...page,
    }),
  },
  'console.link': {
    summary: "Make a code that signs one browser in to the console, with this token's role and scope",
    service: 'gateway',
    role: 'viewer',
    effect: 'mutation',
    input: nothing,
    /** Open `/console/#/?code=CODE`. */
    output: z.object({ code: z.string(), expires_at: timestamp }),
  },
} as const satisfies Record<string, Operation>;
