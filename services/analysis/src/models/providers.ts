import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { JSONValue, LanguageModel } from 'ai';
import type { Model, Provider } from './settings';

interface Connection {
  model: LanguageModel;
  providerOptions?: Record<string, Record<string, JSONValue>>;
}

/** A redirect would take the source and the key to a server that nobody named. */
const direct: typeof fetch = (url, init) => fetch(url, { ...init, redirect: 'manual' });

const connections: Record<Provider, (model: Model) => Connection> = {
  anthropic: ({ id, url, key }) => ({
    model: createAnthropic({ baseURL: url, apiKey: key, fetch: direct })(id),
    // At the top of a request, this caches all of it, which is the start of the next one. OpenAI does so unasked.
    providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
  }),
  openai: ({ id, url, key }) => ({
    model: createOpenAI({ baseURL: url, apiKey: key, fetch: direct }).responses(id),
    // By default OpenAI keeps each response, and with it the source.
    providerOptions: { openai: { store: false } },
  }),
  'openai-compatible': ({ id, url, key }) => ({
    model: createOpenAICompatible({ name: 'compatible', baseURL: url, apiKey: key, fetch: direct, includeUsage: true })(
      id,
    ),
  }),
};

export function connectionTo(model: Model): Connection {
  return connections[model.provider](model);
}
