import { z } from 'zod';
import { analysisStatus, analysisSummary, reviewRef, writing } from '../analysis';
import { commitPrefix, plainName } from '../names';
import { briefWaitMs, inRepository, type Operation, page, paged } from './operation';

const cap = z.int().positive().optional();

const runOptions = {
  /** `model` spends the server's own key, so it takes an owner. */
  driver: analysisSummary.shape.driver.default('fleet'),
  /** These lower the server's limits for this run. */
  max_calls: cap,
  max_tokens: cap,
  max_ms: cap,
};

const starts = { service: 'analysis', role: 'agent', effect: 'mutation', output: analysisSummary } as const;
const reads = { service: 'analysis', role: 'viewer', effect: 'read' } as const;

const schedule = z.object({
  every: z.int32().positive(),
  method: plainName.default('codebase'),
  driver: runOptions.driver,
  /** Each run dwells on what has landed since the one before. */
  since_last: z.boolean().default(false),
});
export type Schedule = z.infer<typeof schedule>;

export const analysisOperations = {
  'analysis.start': {
    summary: 'Freeze the trunk and begin an analysis of it',
    ...starts,
    input: inRepository.extend({
      method: plainName.default('codebase'),
      since: commitPrefix.optional(),
      ...runOptions,
    }),
  },
  'analysis.transfer': {
    summary: 'Ask a worker what one review teaches about a question',
    ...starts,
    input: z.strictObject({ review: reviewRef, question: writing(2000), ...runOptions }),
  },
  'analysis.landscape': {
    summary: 'Ask a worker for an account across several reviews',
    ...starts,
    input: z.strictObject({
      reviews: z.array(reviewRef).min(2).max(12),
      question: writing(2000).optional(),
      ...runOptions,
    }),
  },
  'analysis.cancel': {
    summary: 'Stop a run, as its starter or an owner',
    ...starts,
    input: z.strictObject({ run: z.uuid() }),
  },
  'analysis.status': {
    summary: "Read a run, or a repository's latest. With `wait_ms`, wait up to that long for it to end",
    ...reads,
    input: z.strictObject({ repository: plainName.optional(), run: z.uuid().optional(), wait_ms: briefWaitMs }),
    output: analysisStatus,
  },
  'analysis.runs': {
    summary: "List a repository's runs, newest first",
    ...reads,
    input: inRepository.extend(paged),
    output: z.object({
      runs: z.array(analysisSummary),
      /** `trouble` says why the last run that was due could not start. */
      schedule: schedule.extend({ trouble: z.string().nullable() }).nullable(),
      ...page,
    }),
  },
  'admin.analysis.schedule': {
    summary: 'Have a run start after every so many landings, or with null no longer',
    service: 'analysis',
    role: 'admin',
    effect: 'mutation',
    input: inRepository.extend({ schedule: schedule.strict().nullable() }),
    output: z.object({ repository: z.string(), schedule: schedule.nullable() }),
  },
} as const satisfies Record<string, Operation>;
