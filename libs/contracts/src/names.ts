import { z } from 'zod';

export const commitId = z.string().regex(/^[0-9a-f]{40}$/, 'must be a full commit id');
export const commitPrefix = z.string().regex(/^[0-9a-f]{7,40}$/, 'must be at least 7 digits of a commit id');

/** Names a repository, a job or a label. It is safe in a path and in an object key. */
export const plainName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,99}$/, 'must be up to 100 letters, digits, dots, dashes or underscores');

/** Names a job, a generator, a checkpoint or a script in `landfall.toml`. */
export const tableName = z
  .string()
  .regex(/^\w[\w.:-]{0,99}$/, 'must be letters, digits, dots, colons, dashes or underscores');

export const variableName = z.string().regex(/^[A-Za-z_]\w{0,99}$/, 'must be the name of a variable');

/** One line that a person chose. */
export const label = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, 'must be one line of up to 200 characters');

/** Text that Postgres and git can both store. */
export function prose(longest: number): z.ZodString {
  return z
    .string()
    .max(longest)
    .regex(/^[^\0\p{Cs}]*$/u, 'must be text without NUL characters');
}

const NOT_IN_A_BRANCH = /[ ~^:?*[\\]|\.\.|@\{|\/\/|^[-/.]|\/\.|[/.]$|\.lock(\/|$)/;

export const branchName = label.refine((name) => !NOT_IN_A_BRANCH.test(name), 'must be a valid git branch name');

export const objectKey = z.string().regex(/^[a-z]+(\/[A-Za-z0-9][\w.-]{0,99}){2,4}$/, 'must be an object key');

export const timestamp = z.iso.datetime();
