import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { functionFields, openai } from './openai';
import { argumentsOf, demandResults, halves, TOKENS, toolName, type Wire } from './wire';

const toolCall = z.strictObject({
  id: z.string(),
  type: z.literal('function'),
  function: z.strictObject({ name: toolName, arguments: z.string() }),
});

const message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.enum(['system', 'user']), content: z.string() }),
  z
    .strictObject({
      role: z.literal('assistant'),
      content: z.string().nullish(),
      tool_calls: z.array(toolCall).min(1).optional(),
    })
    .refine(({ content, tool_calls }) => content ?? tool_calls, 'content is required without tool_calls'),
  z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string() }),
]);

const request = z.strictObject({
  model: z.string(),
  messages: z.array(message).min(1),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.literal(true) }),
  max_tokens: z.int().positive().optional(),
  tools: z.array(
    z.strictObject({
      type: z.literal('function'),
      function: z.strictObject({ ...functionFields, strict: z.literal(false).optional() }),
    }),
  ),
  tool_choice: z.enum(['auto', 'required', 'none']).optional(),
});

/** OpenAI's Chat Completions API, which compatible servers copy. */
export const chat: Wire = {
  ...openai,
  path: '/v1/chat/completions',
  overloaded: { data: openai.error(503, 'Overloaded') },

  hear(body) {
    const { model, messages, tools } = request.parse(body);
    demandResults(
      messages.flatMap((each) => (each.role === 'assistant' ? (each.tool_calls ?? []).map(({ id }) => id) : [])),
      messages.flatMap((each) => (each.role === 'tool' ? each.tool_call_id : [])),
    );
    const from = (...roles: string[]) =>
      messages.flatMap(({ role, content }) => (roles.includes(role) ? (content ?? '') : []));
    return {
      model,
      system: from('system').join('\n'),
      told: from('user', 'tool'),
      replies: from('assistant').length,
      tools: tools.map(({ function: { name, parameters } }) => ({ name, schema: parameters })),
    };
  },

  events({ text, calls = [], stop, loose }, model) {
    const chunk = { id: `chatcmpl-${randomUUID()}`, object: 'chat.completion.chunk', created: 1, model };
    const deltas = [
      { role: 'assistant', content: text ?? null },
      ...calls.flatMap((call, index) => [
        { tool_calls: [{ index, id: randomUUID(), type: 'function', function: { name: call.name, arguments: '' } }] },
        ...halves(argumentsOf(call)).map((half) => ({ tool_calls: [{ index, function: { arguments: half } }] })),
      ]),
    ];
    const finish_reason = stop === 'refusal' ? 'content_filter' : (stop ?? (calls.length > 0 ? 'tool_calls' : 'stop'));
    const usage = {
      prompt_tokens: TOKENS.input,
      prompt_tokens_details: { cached_tokens: TOKENS.cached },
      completion_tokens: TOKENS.output,
      total_tokens: TOKENS.input + TOKENS.output,
    };
    return [
      ...deltas.map((delta) => ({ ...chunk, choices: [{ index: 0, delta, finish_reason: null }] })),
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: loose ? 'eos' : finish_reason }] },
      ...(loose ? [] : [{ ...chunk, choices: [], usage }]),
      '[DONE]',
    ].map((data) => ({ data }));
  },
};
