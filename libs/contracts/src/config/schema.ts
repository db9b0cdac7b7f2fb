import parseDuration from 'parse-duration';
import { z } from 'zod';
import { branchName, plainName, prose, tableName, variableName } from '../names';
import { MOST_SECRETS_OF_A_JOB } from '../plain/wire';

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

/** Putting jobs in order takes time by the square of their number, on a thread that all repositories share. */
const MOST_JOBS = 1000;

const job = z.strictObject({
  run: command,
  needs: z.array(tableName).default([]),
  inputs: someGlobs.optional(),
  artifacts: globs.default([]),
  timeout,
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable'), prose(20_000)).default({}),
  runs_on: z.array(plainName).default([]),
  exclusive: plainName.optional(),
  history: z.boolean().default(false),
  /** It has no default, which would change the digest of every job and so discard every result. */
  secrets: z.array(variableName).max(MOST_SECRETS_OF_A_JOB, `may name at most ${MOST_SECRETS_OF_A_JOB}`).optional(),
});
export type JobConfig = z.infer<typeof job>;

const generated = z.strictObject({ paths: someGlobs, run: command, timeout });
export type GeneratedConfig = z.infer<typeof generated>;

export const UNDO_CHECKPOINT = 'undoes-landed-work';
const MOST_CHECKPOINTS = 40;
const changeKind = z.enum(['added', 'modified', 'deleted']);

const checkpoint = z.strictObject({
  paths: someGlobs,
  question: prose(2000).trim().min(1, 'must hold a question'),
  exclude_paths: globs.default([]),
  kinds: z.array(changeKind).min(1, 'must name a kind').default(changeKind.options),
  min_changed_lines: z.number().int().nonnegative().default(0),
  unless_changed: globs.default([]),
  mode: z.enum(['stop', 'advise', 'off']).default('stop'),
});
export type CheckpointConfig = z.infer<typeof checkpoint>;

/** The built-in checkpoint is a table like any other, whose paths and question come filled in. */
function withBuiltIn(tables: unknown): unknown {
  const given = z.looseObject({ [UNDO_CHECKPOINT]: z.looseObject({}).optional() }).safeParse(tables).data;
  const question = 'This puts files back as they were before other work landed. Is undoing that work intended?';
  return given ? { ...given, [UNDO_CHECKPOINT]: { paths: ['**'], question, ...given[UNDO_CHECKPOINT] } } : tables;
}

const checkpoints = z
  .record(tableName, checkpoint)
  .refine((all) => Object.keys(all).length <= MOST_CHECKPOINTS, `may hold at most ${MOST_CHECKPOINTS}`);

export const configSchema = z.strictObject({
  trunk: branchName.optional(),
  setup: z.strictObject({ run: command, inputs: globs.optional(), timeout }).optional(),
  jobs: z
    .record(tableName, job)
    .refine((all) => Object.keys(all).length <= MOST_JOBS, `may hold at most ${MOST_JOBS}`)
    .default({}),
  generated: z.record(tableName, generated).default({}),
  checkpoints: z.preprocess(withBuiltIn, checkpoints).prefault({}),
  scripts: z.record(tableName, z.strictObject({ run: command })).default({}),
  acceptance: z
    .strictObject({
      pre_authorized: globs.default([]),
      method: z.literal('merge', 'must be "merge", the only method so far').default('merge'),
      max_batch: z.number().int().min(1).max(256).default(64),
      answer_window: duration.prefault('2m'),
      agents_relay_consent: z.boolean().default(false),
    })
    .prefault({}),
});

/** A `landfall.toml` with its defaults filled in and its durations in milliseconds. */
export type Config = z.infer<typeof configSchema>;
