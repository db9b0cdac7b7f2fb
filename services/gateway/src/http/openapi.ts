import { details, errorCodes, type Operation, operationPath, operations, REQUEST_ID_HEADER } from '@landfall/contracts';
import { z } from 'zod';

const envelope = { verb: z.string(), next: z.array(z.object({ command: z.string(), why: z.string() })) };

const refusal = z.object({
  ok: z.literal(false),
  error: z.object({ code: z.enum(Object.keys(errorCodes)), message: z.string() }),
  data: details,
  ...envelope,
});

const BACKUP = { content: { 'application/gzip': {} } };

function json(schema: object): object {
  return { content: { 'application/json': { schema } } };
}

function pathItem(name: string, { summary, role, serverWide, effect, bytes, input, output }: Operation): object {
  const inputSchema = z.toJSONSchema(input, { io: 'input' });
  const success = z.object({ ok: z.literal(true), data: output, ...envelope });
  const shared = {
    summary,
    description: `Needs ${role === null ? 'any token' : `the role ${role}`}${serverWide ? ', over all repositories' : ''}.`,
    responses: {
      200: { description: 'Success', ...(bytes === 'response' ? BACKUP : json(z.toJSONSchema(success))) },
      default: { description: 'Refused, or still pending', ...json({ $ref: '#/components/schemas/Refusal' }) },
    },
  };
  const requestId = { name: REQUEST_ID_HEADER, in: 'header', schema: { type: 'string' } };
  const query = Object.entries(inputSchema.properties ?? {}).map(([field, schema]) => ({
    name: field,
    in: 'query',
    required: inputSchema.required?.includes(field) ?? false,
    schema,
  }));
  return {
    post: {
      ...shared,
      operationId: name,
      parameters: effect === 'mutation' ? [requestId] : [],
      requestBody: bytes === 'request' ? BACKUP : json(inputSchema),
    },
    ...(effect === 'read' && { get: { ...shared, operationId: `${name}.get`, parameters: query } }),
  };
}

export function openApiDocument(): object {
  return {
    openapi: '3.1.0',
    info: { title: 'Landfall', version: '1' },
    security: [{ token: [] }],
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Refusal: z.toJSONSchema(refusal) },
    },
    paths: Object.fromEntries(
      Object.entries(operations).map(([name, each]) => [operationPath(name), pathItem(name, each)]),
    ),
  };
}
