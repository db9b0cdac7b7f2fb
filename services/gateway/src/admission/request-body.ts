import { type Outcome, refuse, succeed } from '@landfall/contracts';

/** An empty body asks with no arguments. */
export function parseBody(text: string): Outcome<unknown> {
  try {
    return succeed(JSON.parse(text || '{}'));
  } catch (error) {
    return refuse('invalid_arguments', `The body is not JSON: ${(error as SyntaxError).message}. Nothing was changed.`);
  }
}

export function noSuchOperation(): Outcome<never> {
  return refuse('not_found', 'There is no such operation. /openapi.json lists them.');
}
