import { type Outcome, refuse, step, succeed } from '@landfall/contracts/plain';
import { connect } from '../server/server';

/** The server would take `confirmed` from an owner's token as the owner's own word, but a tool's caller is an agent. */
export async function mayRelayConsent(): Promise<Outcome<unknown>> {
  const server = connect();
  if (!server.ok) return server;
  const caller = await server.data.call('whoami', {});
  if (!caller.ok) return caller;
  if (caller.data.role === 'agent') return succeed({});
  const message = `This login's role is ${caller.data.role}, and a tool passes on consent only with an agent's. Nothing was decided.`;
  return refuse('forbidden', message, [step(['inbox'], 'for an owner, in a shell, to see what waits')]);
}
