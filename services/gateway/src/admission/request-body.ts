import { type Outcome, refuse, succeed } from '@landfall/contracts';

/** An empty body asks with no arguments. */
export function parseBody(text: string): Outcome<unknown> {
  try {
    return succeed(JSON.parse(text || '{}'));
  } catch (error) {
    // Some of the parser's messages quote the body, which may hold a secret.
    const fault = (error as SyntaxError).message.replace(/^(Unexpected token|").*/s, 'Unexpected text');
    return refuse('invalid_arguments', `The body is not JSON: ${fault}. Nothing was changed.`);
  }
}

export function noSuchOperation(): Outcome<never> {
  return refuse('not_found', 'There is no such operation. /openapi.json lists them.');
}
