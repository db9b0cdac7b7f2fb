import { z } from 'zod';
import { objectSchema, toolName, type Wire } from './wire';

/** What OpenAI's two APIs have in common. */
export const openai: Pick<Wire, 'keyIn' | 'error'> = {
  keyIn: ({ authorization }) => /^Bearer (.+)$/.exec(authorization ?? '')?.[1],
  error: (status, message, code) => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code: code ?? null },
  }),
};

export const functionFields = {
  name: toolName,
  description: z.string().optional(),
  parameters: objectSchema.refine((schema) => !JSON.stringify(schema).includes('\\p{'), "A pattern is not a 'regex'"),
};
