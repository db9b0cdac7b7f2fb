import { MESSAGE_BYTES, type Refusal, refuse } from '@landfall/contracts';

export function refuseIfOversized(message: unknown, what: 'request' | 'reply'): Refusal | undefined {
  const bytes = Buffer.byteLength(JSON.stringify(message));
  if (bytes <= MESSAGE_BYTES) return undefined;
  return refuse('limit_exceeded', `The ${what} is ${bytes} bytes, and a message may be ${MESSAGE_BYTES}.`);
}
