import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import type { Outline, Parameter } from '../program/outline';

/** A command is a tool only if it is named here, so a new one is withheld until someone decides otherwise. */
const AGENT_VERBS: Record<string, 'reads' | 'acts' | 'discards'> = {
  start: 'acts',
  status: 'reads',
  update: 'acts',
  test: 'acts',
  done: 'acts',
  accept: 'acts',
  await: 'acts',
  progress: 'reads',
  logs: 'reads',
  show: 'reads',
  line: 'reads',
  report: 'reads',
  cancel: 'acts',
  withdraw: 'acts',
  verify: 'acts',
  doctor: 'reads',
  'worktree drop': 'discards',
  'worktree prune': 'discards',
  'analysis reviews': 'reads',
  'analysis compare': 'reads',
  'analysis handoff': 'acts',
  'analysis export': 'acts',
  'analysis start': 'acts',
  'analysis status': 'reads',
  'analysis runs': 'reads',
  'analysis cancel': 'discards',
  'analysis next': 'acts',
  'analysis ls': 'reads',
  'analysis search': 'reads',
  'analysis read': 'reads',
  'analysis submit': 'acts',
  'analysis renew': 'acts',
  'analysis release': 'acts',
  'analysis transfer': 'acts',
  'analysis landscape': 'acts',
};

/** These only shape what a terminal shows. */
const TERMINAL_OPTIONS = ['json', 'follow'];

export type ToolInput = { checkout: string } & Record<string, unknown>;

export interface Tool extends Outline {
  name: string;
  annotations: { readOnlyHint: boolean; destructiveHint: boolean };
  input: z.ZodType<ToolInput>;
  /** Its work goes on at the server, and it only waits for that. */
  waits: boolean;
  /** Like its command, it waits even when it is given no `wait`. */
  waitsUnasked: boolean;
}

const text = z.string().refine((value) => !value.includes('\0'), 'Expected text with no NUL character');

const checkout = text
  .refine(isFolder, 'Expected the absolute path of a folder')
  .describe("the absolute path of the checkout to act in: an effort's own, or for start any clone");

export function toolsOf(outlines: Outline[], longestWaitMs: number): Tool[] {
  const waitMeaning = `answer pending after this long, such as 30s; 0s only submits (default and most: ${longestWaitMs / 1000}s)`;
  return outlines.flatMap((outline) => {
    const effect = AGENT_VERBS[outline.words.join(' ')];
    if (!effect) return [];
    const waitsUnasked = outline.words[0] !== 'analysis';
    const options = outline.options
      .filter(({ name }) => !TERMINAL_OPTIONS.includes(name))
      .map((option) => (option.name === 'wait' && waitsUnasked ? { ...option, meaning: waitMeaning } : option));
    const fields = [...outline.operands, ...options].map((each) => [each.name, schemaOf(each)] as const);
    return {
      ...outline,
      options,
      name: outline.words.join('_'),
      annotations: { readOnlyHint: effect === 'reads', destructiveHint: effect === 'discards' },
      input: z.strictObject({ checkout, ...Object.fromEntries(fields) }),
      waits: options.some(({ name }) => name === 'wait'),
      waitsUnasked,
    };
  });
}

/** Each value is joined to its flag or follows `--`, so that none can be read as a flag, whatever it holds. */
export function argumentsFor({ words, options, operands }: Tool, input: ToolInput): string[] {
  const valuesOf = ({ name }: Parameter): string[] => [input[name] ?? []].flat().map(String);
  const flags = options.flatMap((option) => {
    if (option.takes === 'nothing') return input[option.name] ? [`--${option.name}`] : [];
    return valuesOf(option).map((value) => `--${option.name}=${value}`);
  });
  const values = operands.flatMap(valuesOf);
  return [...words, ...flags, ...(values.length > 0 ? ['--', ...values] : [])];
}

function schemaOf({ takes, repeats, required, meaning }: Parameter): z.ZodType {
  const one = { nothing: z.boolean(), number: z.number(), text }[takes];
  const all = repeats ? z.array(one) : one;
  const schema = required ? all : all.optional();
  return meaning ? schema.describe(meaning) : schema;
}

function isFolder(path: string): boolean {
  try {
    return isAbsolute(path) && statSync(path).isDirectory();
  } catch {
    return false;
  }
}
