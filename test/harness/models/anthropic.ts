import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { argumentsOf, demand, demandResults, halves, objectSchema, TOKENS, toolName, type Wire } from './wire';

const cached = { cache_control: z.strictObject({ type: z.literal('ephemeral') }).optional() };
const text = z.strictObject({ type: z.literal('text'), text: z.string().regex(/\S/), ...cached });
const thinking = z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.literal('signed') });
const toolUse = z.strictObject({ type: z.literal('tool_use'), id: toolName, name: toolName, input: z.looseObject({}) });
const toolResult = z.strictObject({ type: z.literal('tool_result'), tool_use_id: z.string(), content: z.string() });

const request = z.strictObject({
  model: z.string(),
  max_tokens: z.int().positive(),
  stream: z.literal(true),
  system: z.array(text).optional(),
  messages: z
    .array(
      z.discriminatedUnion('role', [
        z.strictObject({ role: z.literal('user'), content: z.array(z.union([text, toolResult])).min(1) }),
        z.strictObject({ role: z.literal('assistant'), content: z.array(z.union([text, thinking, toolUse])).min(1) }),
      ]),
    )
    .min(1),
  tools: z.array(
    z.strictObject({
      name: toolName,
      description: z.string().optional(),
      input_schema: objectSchema,
      strict: z.literal(false).optional(),
      eager_input_streaming: z.boolean().optional(),
    }),
  ),
  // The latest models refuse to be forced to call a tool.
  tool_choice: z.strictObject({ type: z.literal('auto') }).optional(),
  ...cached,
});

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const error = (status: number, message: string) => ({
  type: 'error',
  error: { type: ERROR_TYPES[status] ?? 'api_error', message },
});

/** Anthropic's Messages API. */
export const anthropic: Wire = {
  path: '/v1/messages',
  keyIn: (headers) => headers['x-api-key'] as string | undefined,
  error,
  overloaded: { event: 'error', data: error(529, 'Overloaded') },

  hear(body, headers) {
    demand(headers['anthropic-version'] === '2023-06-01', 'anthropic-version: header is required');
    const { model, system = [], messages, tools } = request.parse(body);
    demand(messages.at(-1)?.role === 'user', 'The conversation must end with a user message');
    let open: string[] = [];
    for (const { role, content } of messages) {
      const first = content.slice(0, open.length);
      demandResults(
        open,
        (open.length > 0 ? first : content).flatMap((block) => (block.type === 'tool_result' ? block.tool_use_id : [])),
      );
      open = content.flatMap((block) => (block.type === 'tool_use' ? block.id : []));
      if (role === 'assistant') demand(content[0]?.type === 'thinking', 'A thinking block must be passed back');
    }
    return {
      model,
      system: system.map((block) => block.text).join('\n'),
      told: messages.flatMap(({ role, content }) =>
        role === 'user' ? content.map((block) => (block.type === 'text' ? block.text : block.content)) : [],
      ),
      replies: messages.filter(({ role }) => role === 'assistant').length,
      tools: tools.map(({ name, input_schema }) => ({ name, schema: input_schema })),
    };
  },

  events({ text, calls = [], stop }, model) {
    const blocks = [
      {
        start: { type: 'thinking', thinking: '', signature: '' },
        deltas: [
          { type: 'thinking_delta', thinking: 'Let me see.' },
          { type: 'signature_delta', signature: 'signed' },
        ],
      },
      ...(text ? [{ start: { type: 'text', text: '' }, deltas: [{ type: 'text_delta', text }] }] : []),
      ...calls.map((call) => ({
        start: { type: 'tool_use', id: `toolu_${randomUUID()}`, name: call.name, input: {} },
        deltas: halves(argumentsOf(call)).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      })),
    ];
    const usage = {
      input_tokens: TOKENS.input - TOKENS.cached,
      cache_read_input_tokens: TOKENS.cached,
      cache_creation_input_tokens: 0,
      output_tokens: 1,
    };
    const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage };
    const stop_reason = stop === 'length' ? 'max_tokens' : (stop ?? (calls.length > 0 ? 'tool_use' : 'end_turn'));
    return [
      { type: 'message_start', message: { ...message, stop_reason: null, stop_sequence: null } },
      { type: 'ping' },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: TOKENS.output } },
      { type: 'message_stop' },
    ].map((data) => ({ event: data.type, data }));
  },
};
