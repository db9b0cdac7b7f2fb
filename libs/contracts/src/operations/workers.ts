import { z } from 'zod';
import { job, lease, search, sourceFile, sourcePath, textPage, usage, writing } from '../analysis';
import { label, objectKey, plainName } from '../names';
import { briefWaitMs, type Operation, page, paged } from './operation';

const MINUTE_MS = 60_000;

const byWorker = { service: 'analysis', role: 'agent' } as const;
const onJob = z.strictObject({ job: z.uuid() });
const spending = onJob.extend({ usage: usage.optional() });

/** The job protocol, which every driver speaks. Each call on a job renews its lease. */
export const workerOperations = {
  'analysis.next': {
    summary: 'Claim a job. A worker that already holds one is given it again',
    ...byWorker,
    effect: 'lease',
    input: z.strictObject({
      /** Without either, any repository that the token reaches. */
      repository: plainName.optional(),
      run: z.uuid().optional(),
      worker: label,
      driver: z.enum(['fleet', 'command']).default('fleet'),
      lease_ms: z
        .int()
        .min(100)
        .max(240 * MINUTE_MS)
        .default(30 * MINUTE_MS),
      wait_ms: briefWaitMs,
    }),
    output: z.object({ job }),
  },
  'analysis.ls': {
    summary: "List one folder of a job's source, or with `deep` every file below it",
    ...byWorker,
    effect: 'read',
    input: onJob.extend({
      path: sourcePath.optional(),
      deep: z.union([z.boolean(), z.stringbool()]).default(false),
      ...paged,
    }),
    /** A folder's path ends in a slash, and its figures are the sums of its files'. */
    output: z.object({ entries: z.array(sourceFile.extend({ files: z.number().optional() })), ...page }),
  },
  'analysis.search': {
    summary: "Find the lines of a job's source that match a pattern",
    ...byWorker,
    effect: 'read',
    input: onJob.extend({ ...search.shape, ...paged, offset: paged.offset.pipe(z.number().max(10_000)) }),
    output: z.object({
      matches: z.array(z.object({ path: z.string(), line: z.number(), text: z.string() })),
      next_offset: page.next_offset,
    }),
  },
  'analysis.read': {
    summary: "Read a page of a file of a job's source, with each line numbered, or a page of one of its inputs",
    ...byWorker,
    effect: 'read',
    input: onJob.extend({
      path: sourcePath.optional(),
      input: plainName.optional(),
      from: z.coerce.number<number>().int().positive().default(1),
      /** Fewer come if they are long. */
      lines: z.coerce.number<number>().int().positive().default(2000),
    }),
    output: textPage,
  },
  'analysis.source': {
    summary: "Have a pack made of a job's source, to download by its key",
    ...byWorker,
    effect: 'lease',
    input: onJob,
    output: z.object({ pack: objectKey, tree: z.string() }),
  },
  'analysis.renew': {
    summary: "Renew a job's lease, and report what it has cost so far",
    ...byWorker,
    effect: 'lease',
    input: spending,
    output: z.object({ lease }),
  },
  'analysis.release': {
    summary: 'Give a job back. With a `failure`, it rests for a while before it is offered again',
    ...byWorker,
    effect: 'lease',
    input: spending.extend({ failure: writing(1000).optional() }),
    output: z.object({}),
  },
  'analysis.submit': {
    summary: 'Answer a job. With `check`, only validate the answer, which spends no attempt',
    ...byWorker,
    effect: 'mutation',
    input: spending.extend({ answer: z.unknown(), check: z.boolean().default(false) }),
    output: z.object({ accepted: z.boolean(), run: z.uuid() }),
  },
} as const satisfies Record<string, Operation>;
