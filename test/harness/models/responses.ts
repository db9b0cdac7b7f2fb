import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { functionFields, openai } from './openai';
import { argumentsOf, demandResults, halves, TOKENS, toolName, type Wire } from './wire';

const texts = (type: string) => z.array(z.strictObject({ type: z.literal(type), text: z.string() }));
const id = z.string().optional();

// With `store` off, an item cannot be named by its id alone, and reasoning must come back encrypted.
const item = z.union([
  z.strictObject({ role: z.enum(['system', 'developer']), content: z.string() }),
  z.strictObject({ role: z.literal('user'), content: texts('input_text') }),
  z.strictObject({ role: z.literal('assistant'), content: z.union([z.string(), texts('output_text')]), id }),
  z.strictObject({ type: z.literal('reasoning'), id, encrypted_content: z.literal('sealed'), summary: z.tuple([]) }),
  z.strictObject({ type: z.literal('function_call'), call_id: z.string(), name: toolName, arguments: z.string(), id }),
  z.strictObject({ type: z.literal('function_call_output'), call_id: z.string(), output: z.string() }),
]);

const request = z.strictObject({
  model: z.string(),
  input: z.array(item).min(1),
  stream: z.literal(true),
  store: z.boolean().optional(),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  max_output_tokens: z.int().min(16).optional(),
  // Strict is the default here, and no job's schema meets its rules.
  tools: z.array(z.strictObject({ type: z.literal('function'), ...functionFields, strict: z.literal(false) })),
  tool_choice: z.enum(['auto', 'required', 'none']).optional(),
});

/** OpenAI's Responses API. */
export const responses: Wire = {
  ...openai,
  path: '/v1/responses',
  overloaded: {
    event: 'error',
    data: { type: 'error', code: 'server_error', message: 'Overloaded', param: null, sequence_number: 99 },
  },

  hear(body) {
    const { model, input, tools } = request.parse(body);
    demandResults(
      input.flatMap((each) => ('arguments' in each ? each.call_id : [])),
      input.flatMap((each) => ('output' in each ? each.call_id : [])),
    );
    return {
      model,
      system: input
        .flatMap((each) =>
          'role' in each && (each.role === 'system' || each.role === 'developer') ? each.content : [],
        )
        .join('\n'),
      told: input.flatMap((each) => {
        if ('output' in each) return each.output;
        return 'role' in each && each.role === 'user' ? each.content.map(({ text }) => text) : [];
      }),
      replies: input.filter((each) => 'encrypted_content' in each).length,
      tools: tools.map(({ name, parameters }) => ({ name, schema: parameters })),
    };
  },

  events({ text, calls = [], stop }, model) {
    const items = [
      { done: { type: 'reasoning', id: `rs_${randomUUID()}`, summary: [], encrypted_content: 'sealed' } },
      ...(text ? [text] : []).map((text) => ({
        done: {
          type: 'message',
          id: `msg_${randomUUID()}`,
          role: 'assistant',
          status: 'completed',
          content: [{ type: 'output_text', text, annotations: [] }],
        },
        empty: { content: [] },
        deltas: [{ type: 'response.output_text.delta', content_index: 0, delta: text, logprobs: [] }],
      })),
      ...calls.map((call) => ({
        done: {
          type: 'function_call',
          id: `fc_${randomUUID()}`,
          call_id: `call_${randomUUID()}`,
          name: call.name,
          arguments: argumentsOf(call),
          status: stop ? 'incomplete' : 'completed',
        },
        empty: { arguments: '' },
        deltas: halves(argumentsOf(call)).map((delta) => ({ type: 'response.function_call_arguments.delta', delta })),
      })),
    ] as { done: { id: string }; empty?: object; deltas?: { type: string }[] }[];
    const response = { id: `resp_${randomUUID()}`, object: 'response', created_at: 1, model };
    const status = stop ? 'incomplete' : 'completed';
    const ending = {
      status,
      output: items.map(({ done }) => done),
      incomplete_details: stop ? { reason: stop === 'length' ? 'max_output_tokens' : 'content_filter' } : null,
      usage: {
        input_tokens: TOKENS.input,
        input_tokens_details: { cached_tokens: TOKENS.cached },
        output_tokens: TOKENS.output,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: TOKENS.input + TOKENS.output,
      },
    };
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
      ...items.flatMap(({ done, empty, deltas = [] }, output_index) => [
        { type: 'response.output_item.added', output_index, item: { ...done, ...empty, status: 'in_progress' } },
        ...deltas.map((delta) => ({ ...delta, item_id: done.id, output_index })),
        { type: 'response.output_item.done', output_index, item: done },
      ]),
      { type: `response.${status}`, response: { ...response, ...ending } },
    ].map((data, sequence_number) => ({ event: data.type, data: { ...data, sequence_number } }));
  },
};
