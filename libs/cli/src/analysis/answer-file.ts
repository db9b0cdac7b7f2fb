import { type Outcome, refuse, succeed } from '@landfall/contracts/plain';

/** The decoder drops a byte-order mark, and JSON does not mind how lines end. */
export function answerIn(bytes: Uint8Array): Outcome<unknown> {
  try {
    return succeed(JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)));
  } catch (error) {
    const problem = error instanceof SyntaxError ? `It is not JSON: ${error.message}` : 'It is not UTF-8 text.';
    return refuse('invalid_output', 'The answer cannot be read, so it was not sent, and spent no attempt.', [], {
      faults: [{ at: 'the answer', problem }],
    });
  }
}
