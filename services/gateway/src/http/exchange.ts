import { type Readable, Transform } from 'node:stream';
import { errorCodes, type Outcome, resultOf } from '@landfall/contracts';
import type { FastifyReply, FastifyRequest } from 'fastify';

export class TooLargeError extends Error {}

export function header(request: FastifyRequest, name: string): string | undefined {
  return request.headers[name]?.toString();
}

export function bearerOf(request: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

/** The request's bytes, failing with `TooLargeError` as soon as they pass the limit. */
export function bodyOf({ raw, headers }: FastifyRequest, limit: number): Readable {
  if (Number(headers['content-length']) > limit) throw new TooLargeError();
  let received = 0;
  const body = new Transform({
    transform(chunk: Buffer, _encoding, pass): void {
      received += chunk.length;
      pass(received > limit ? new TooLargeError() : null, chunk);
    },
  });
  raw.on('error', (error) => body.destroy(error));
  // A pipeline would destroy the connection with the stream, and the caller would never read the refusal.
  return raw.pipe(body).on('error', () => raw.resume());
}

export function answer(
  reply: FastifyReply,
  verb: string,
  outcome: Outcome<unknown>,
  challenge = 'Bearer',
): FastifyReply {
  if (outcome.ok) return reply.send(resultOf(verb, outcome));
  if (outcome.error.code === 'unauthenticated') reply.header('www-authenticate', challenge);
  const pause = outcome.data.retry_after_ms;
  if (pause === undefined) reply.status(errorCodes[outcome.error.code].http);
  else reply.status(429).header('retry-after', Math.ceil(pause / 1000));
  return reply.send(resultOf(verb, outcome));
}
