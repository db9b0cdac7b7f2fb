import { label } from '@landfall/contracts';
import { readEnvironment } from '@landfall/platform/process';
import { z } from 'zod';

const PROVIDERS = ['anthropic', 'openai', 'openai-compatible'] as const;
export type Provider = (typeof PROVIDERS)[number];

export interface Model {
  /** As it was configured: the provider, a colon and the id. */
  name: string;
  provider: Provider;
  id: string;
  url: string;
  key: string | undefined;
}

export interface ModelSettings {
  author: Model;
  judge: Model;
  /** How many jobs this replica works on at once. */
  jobs: number;
  leaseMs: number;
  /** How long a provider may be silent, before or during a reply. */
  timeoutMs: number;
  /** The pause before a first retry. Each later one is twice as long. */
  retryMs: number;
  contextTokens: number;
  outputTokens: number;
}

/** Always given to the SDK, which would otherwise send the source to whatever address the environment held. */
const MAKERS: Partial<Record<Provider, string>> = {
  anthropic: 'https://api.anthropic.com/v1',
  openai: 'https://api.openai.com/v1',
};

/** Node's `fetch` itself gives up after a silence this long. */
const LONGEST_SILENCE_MS = 300_000;
const USUAL_OUTPUT_TOKENS = 32_000;

const name = label.regex(
  new RegExp(`^(${PROVIDERS.join('|')}):\\S+$`),
  `must be a provider (${PROVIDERS.join(', ')}), a colon and a model`,
);
const url = z.url({ protocol: /^https?$/ }).regex(/^[^@?#]*$/, 'must have no login and no query');
const key = z.string().regex(/^[!-~]+$/, 'must be one word of plain characters');
const whole = z.coerce.number().int().positive();

const variables = {
  LANDFALL_MODEL: name,
  LANDFALL_MODEL_URL: url.optional(),
  LANDFALL_MODEL_KEY: key.optional(),
  LANDFALL_JUDGE_MODEL: name.optional(),
  LANDFALL_JUDGE_MODEL_URL: url.optional(),
  LANDFALL_JUDGE_MODEL_KEY: key.optional(),
  LANDFALL_MODEL_JOBS: whole.max(64).default(3),
  LANDFALL_MODEL_TIMEOUT_MS: whole.max(LONGEST_SILENCE_MS).default(LONGEST_SILENCE_MS),
  LANDFALL_MODEL_RETRY_MS: whole.max(60_000).default(2000),
  LANDFALL_MODEL_CONTEXT_TOKENS: whole.min(16_000).default(200_000),
  LANDFALL_MODEL_OUTPUT_TOKENS: whole.min(1000).optional(),
  LANDFALL_LEASE_MS: whole.min(100).default(15_000),
};

/** Nothing, unless a model is named. Only Landfall's own variables count, and an empty one is not set. */
export function modelSettings(environment: NodeJS.ProcessEnv = process.env): ModelSettings | undefined {
  const given = Object.entries(environment).flatMap(([variable, value = '']) =>
    value.trim() ? [[variable, value.trim()] as const] : [],
  );
  const set = Object.fromEntries(given);
  if (!set.LANDFALL_MODEL && !set.LANDFALL_JUDGE_MODEL) return undefined;
  const env = readEnvironment(variables, set);

  const author = modelOf('LANDFALL_MODEL', env.LANDFALL_MODEL, env.LANDFALL_MODEL_URL, env.LANDFALL_MODEL_KEY);
  const judgeName = env.LANDFALL_JUDGE_MODEL ?? author.name;
  // A key goes only to the server that it was given for.
  const shared = judgeName.startsWith(`${author.provider}:`) && !env.LANDFALL_JUDGE_MODEL_URL ? author : undefined;
  const judgeUrl = env.LANDFALL_JUDGE_MODEL_URL ?? shared?.url;
  const judge = modelOf('LANDFALL_JUDGE_MODEL', judgeName, judgeUrl, env.LANDFALL_JUDGE_MODEL_KEY ?? shared?.key);

  const contextTokens = env.LANDFALL_MODEL_CONTEXT_TOKENS;
  const outputTokens = env.LANDFALL_MODEL_OUTPUT_TOKENS ?? Math.min(USUAL_OUTPUT_TOKENS, Math.floor(contextTokens / 5));
  if (outputTokens * 3 > contextTokens) {
    throw new Error('LANDFALL_MODEL_OUTPUT_TOKENS may be at most a third of LANDFALL_MODEL_CONTEXT_TOKENS');
  }
  return {
    author,
    judge,
    jobs: env.LANDFALL_MODEL_JOBS,
    leaseMs: env.LANDFALL_LEASE_MS,
    timeoutMs: env.LANDFALL_MODEL_TIMEOUT_MS,
    retryMs: env.LANDFALL_MODEL_RETRY_MS,
    contextTokens,
    outputTokens,
  };
}

function modelOf(variable: string, name: string, givenUrl: string | undefined, key: string | undefined): Model {
  const provider = name.slice(0, name.indexOf(':')) as Provider;
  const url = givenUrl ?? MAKERS[provider];
  if (!url) throw new Error(`${variable} is ${name}, so ${variable}_URL must say where its server is`);
  if (!key && provider in MAKERS) throw new Error(`${variable} is ${name}, so ${variable}_KEY must hold its key`);
  return { name, provider, id: name.slice(provider.length + 1), url, key };
}
