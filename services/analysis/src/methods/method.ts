import { createHash } from 'node:crypto';
import {
  label,
  type MethodOutline,
  type Outcome,
  PREFIXES,
  prose,
  refuse,
  succeed,
  UNDETERMINED,
} from '@landfall/contracts';
import { parse as parseToml, TomlError } from 'smol-toml';
import { z } from 'zod';

/** Texts by their file names, without `.md`. */
export type Contracts = Record<string, string>;

export interface Method {
  outline: MethodOutline;
  contracts: Contracts;
}

export const METHOD_FILE = 'method.toml';

/** A blocker's other addressee, and the fields that are looked for at any depth of the members. */
const RESERVED = ['reconciliation', 'citations', 'searched'];

const word = z.string().regex(/^[a-z][a-z0-9-]{0,39}$/, 'must be up to 40 small letters, digits or dashes');
const distinct = (values: string[]): boolean => new Set(values).size === values.length;
const sized = (least: number, most: number) => (table: object) =>
  Object.keys(table).length >= least && Object.keys(table).length <= most;

const declaration = z.strictObject({
  title: label,
  analysts: z
    .record(word, z.strictObject({ title: label, prefix: z.string().regex(/^[A-Z]{2,5}$/, 'must be 2 to 5 capitals') }))
    .refine(sized(3, 3), 'must name three analysts')
    .refine(
      (analysts) => !RESERVED.some((name) => Object.hasOwn(analysts, name)),
      `may not be named ${RESERVED.join(' or ')}`,
    )
    .refine(
      (analysts) => distinct([...Object.values(analysts).map(({ prefix }) => prefix), ...Object.values(PREFIXES)]),
      `must have prefixes that differ from each other, and from ${Object.values(PREFIXES).join(', ')}`,
    ),
  axes: z
    .record(
      word,
      z.strictObject({
        question: prose(400),
        values: z
          .record(word, prose(400))
          .refine(sized(2, 12), 'must have 2 to 12 values')
          .refine(
            (values) => !Object.hasOwn(values, UNDETERMINED),
            `may not declare ${UNDETERMINED}, which every axis has`,
          ),
      }),
    )
    .refine(sized(1, 20), 'must have 1 to 20 axes'),
});

/** `files` is a method's folder, by file name. A contract there takes the place of the shared one of that name. */
export function parseMethod(
  name: string,
  origin: MethodOutline['origin'],
  files: Map<string, string>,
  shared: Contracts,
): Outcome<Method> {
  const invalid = (fault: string): Outcome<never> =>
    refuse('invalid_config', `The method ${name} cannot be used. ${fault}\nNothing was started.`);
  const own = contractsIn(files);
  let table: unknown;
  try {
    table = parseToml(plain(files.get(METHOD_FILE) ?? ''));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return invalid(`${METHOD_FILE}, line ${error.line}: ${error.message.trimEnd().slice(0, 1000)}`);
  }
  const parsed = declaration.safeParse(table);
  if (!parsed.success) return invalid(`In ${METHOD_FILE}:\n${z.prettifyError(parsed.error).slice(0, 4000)}`);

  const analysts = Object.entries(parsed.data.analysts).map(([analyst, rest]) => ({ name: analyst, ...rest }));
  const needed = ['subject', ...analysts.map((analyst) => analystContract(analyst.name))];
  const missing = needed.filter((contract) => !own[contract]?.trim());
  if (missing.length > 0) return invalid(`It lacks ${missing.map((contract) => `${contract}.md`).join(' and ')}.`);

  const axes = Object.entries(parsed.data.axes).map(([id, { question, values }]) => ({
    id,
    question,
    values: Object.entries(values).map(([value, meaning]) => ({ value, meaning })),
  }));
  const used = [...needed, ...Object.keys(shared)].sort();
  const contracts = Object.fromEntries(used.map((contract) => [contract, own[contract] ?? shared[contract] ?? '']));
  const digest = createHash('sha256')
    .update(JSON.stringify([parsed.data, contracts]))
    .digest('hex');
  return succeed({ outline: { name, title: parsed.data.title, origin, digest, analysts, axes }, contracts });
}

export function analystContract(analyst: string): string {
  return `analyst-${analyst}`;
}

export function contractsIn(files: Map<string, string>): Contracts {
  return Object.fromEntries(
    [...files].flatMap(([file, text]) => (file.endsWith('.md') ? [[file.slice(0, -3), plain(text)]] : [])),
  );
}

function plain(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}
