import parseDuration from 'parse-duration';
import { z } from 'zod';
import { branchName, plainName, prose } from '../names';

const LONGEST_TIMEOUT_MS = 7 * 86_400_000;
const A_DURATION = 'must be a duration with its unit, such as "90s" or "10m"';

const duration = z
  .string(A_DURATION)
  .regex(/^(\d+(\.\d+)?\s*[a-z]+\s*)+$/i, A_DURATION)
  .transform((text) => parseDuration(text))
  .pipe(z.number(A_DURATION).max(LONGEST_TIMEOUT_MS, 'must be at most 7 days'));

const timeout = duration.pipe(z.number().positive('must be longer than nothing')).prefault('30m');
const command = prose(20_000).refine((text) => text.trim() !== '', 'must hold a command');
const glob = prose(1000).regex(/^!?(?!\/|\.\.\/)[^!]/, 'must be a pattern relative to the root of the repository');
const globs = z.array(glob);
const someGlobs = globs.refine((list) => list.some((each) => !each.startsWith('!')), 'must include some path');
const jobName = z.string().regex(/^\w[\w.:-]{0,99}$/, 'must be letters, digits, dots, colons, dashes or underscores');

const job = z.strictObject({
  run: command,
  needs: z.array(jobName).default([]),
  inputs: someGlobs.optional(),
  artifacts: globs.default([]),
  timeout,
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable'), prose(20_000)).default({}),
  runs_on: z.array(plainName).default([]),
  exclusive: plainName.optional(),
  history: z.boolean().default(false),
});
export type JobConfig = z.infer<typeof job>;

const generated = z.strictObject({ paths: someGlobs, run: command, timeout });
export type GeneratedConfig = z.infer<typeof generated>;

export const configSchema = z.strictObject({
  trunk: branchName.optional(),
  setup: z.strictObject({ run: command, inputs: globs.optional(), timeout }).optional(),
  jobs: z.record(jobName, job).default({}),
  generated: z.record(jobName, generated).default({}),
  acceptance: z
    .strictObject({
      pre_authorized: globs.default([]),
      method: z.literal('merge', 'must be "merge", the only method so far').default('merge'),
      max_batch: z.number().int().min(1).max(256).default(64),
    })
    .prefault({}),
});

/** A `landfall.toml` with its defaults filled in and its durations in milliseconds. */
export type Config = z.infer<typeof configSchema>;
