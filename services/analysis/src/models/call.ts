import { log } from '@landfall/platform/process';
import { type ModelMessage, streamText, type ToolSet, type TypedToolCall } from 'ai';
import { type Failure, failureOf } from './failures';
import { connectionTo } from './providers';
import type { Model, ModelSettings } from './settings';

export interface Question {
  system: string;
  messages: ModelMessage[];
  tools: ToolSet;
}

export interface Tokens {
  input: number;
  output: number;
}

export interface Reply {
  /** What the model said, to go back to it unchanged. */
  said: ModelMessage[];
  calls: TypedToolCall<ToolSet>[];
  tokens: Tokens;
}

type Called = Reply | { failure: Failure; tokens: Tokens; tooLong?: boolean };

/** Code and JSON come to between three and four characters a token. */
const CHARACTERS_PER_TOKEN = 3;

// The SDK would print these among the log's JSON.
globalThis.AI_SDK_LOG_WARNINGS = (warnings) => log.debug(warnings, 'The AI SDK gave warnings');

export function estimateTokens(content: unknown): number {
  return Math.ceil(JSON.stringify(content).length / CHARACTERS_PER_TOKEN);
}

/**
 * One request, which never throws. The reply is streamed, because a long report takes longer to write than an idle
 * connection lasts. No tool runs here, so a reply that is thrown away has had no effect.
 */
export async function callModel(
  model: Model,
  question: Question,
  { timeoutMs, outputTokens }: ModelSettings,
  signal: AbortSignal,
): Promise<Called> {
  const ended = new AbortController();
  const silence = setTimeout(() => ended.abort(), timeoutMs);
  const failed = (failure: Failure): Called => ({ failure, tokens: { input: 0, output: 0 } });
  try {
    const result = streamText({
      ...connectionTo(model),
      ...question,
      maxOutputTokens: outputTokens,
      maxRetries: 0,
      includeRawChunks: true,
      abortSignal: AbortSignal.any([signal, ended.signal]),
      onError: () => undefined,
    });
    for await (const part of result.fullStream) {
      if (part.type === 'error') throw part.error;
      silence.refresh();
    }
    ended.signal.throwIfAborted();
    const [{ messages }, calls, usage, finish, ownWord] = await Promise.all([
      result.response,
      result.toolCalls,
      result.usage,
      result.finishReason,
      result.rawFinishReason,
    ]);
    const said = messages.filter(({ role }) => role === 'assistant');
    // Some servers count nothing, and a cap must hold there too.
    const tokens = {
      input: usage.inputTokens || estimateTokens(question),
      output: usage.outputTokens || estimateTokens(said),
    };
    // A compatible server may have a word of its own for a normal end, such as `eos`.
    if (finish === 'stop' || finish === 'tool-calls' || (finish === 'other' && ownWord)) return { said, calls, tokens };
    if (finish === 'content-filter') return { failure: { cause: 'declined to answer', passing: false }, tokens };
    const tooLong = finish === 'length';
    const cause = tooLong ? `was cut off at its limit of ${outputTokens} tokens` : 'broke off its reply';
    return { failure: { cause, passing: true }, tokens, tooLong };
  } catch (error) {
    if (ended.signal.aborted) return failed({ cause: `timed out after ${timeoutMs} ms of silence`, passing: true });
    return failed(failureOf(error, model));
  } finally {
    clearTimeout(silence);
    ended.abort();
  }
}
