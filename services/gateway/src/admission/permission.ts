import {
  type Actor,
  hasRole,
  type Operation,
  type OperationName,
  operations,
  type Outcome,
  reaches,
  type Refusal,
  refuse,
  step,
  succeed,
} from '@landfall/contracts';
import type { z } from 'zod';

/** The inputs that admission itself reads. */
export interface Scope {
  repository?: string;
  effort?: string;
  lease?: string;
  verb?: string;
}

/** The input, if the operation's declaration lets this actor send it. */
export function permit(actor: Actor, name: OperationName, body: unknown): Outcome<Scope> {
  const operation: Operation = operations[name];
  if (operation.role !== null && !hasRole(actor, operation.role)) {
    return refuse(
      'forbidden',
      `${name} needs the role ${operation.role}, and the token of ${actor.name} has the role ${actor.role}. Nothing was changed.`,
      [step(['login', 'URL'], `with a token of the role ${operation.role}`)],
    );
  }
  if (operation.serverWide && actor.repositories !== null) {
    return refuse(
      'forbidden',
      `${name} concerns the whole server, and the token of ${actor.name} reaches only some repositories. Nothing was changed.`,
      [step(['login', 'URL'], 'with a token that reaches them all')],
    );
  }
  const parsed = operation.input.safeParse(body);
  if (!parsed.success) return refuse('invalid_arguments', describeFaults(parsed.error));
  const input: Scope = parsed.data;
  if (input.repository !== undefined && !reaches(actor, input.repository)) {
    return refuse('forbidden', `The token of ${actor.name} does not reach the repository ${input.repository}.`, [
      step(['login', 'URL'], 'with a token that does'),
    ]);
  }
  return succeed(input);
}

/** A session may watch and decide. Much else, such as making a token or a link, would outlast its sign-out. */
export function keptFromSessions(name: OperationName): Refusal | undefined {
  const { role, effect }: Operation = operations[name];
  const watches = effect === 'read' && (role === null || role === 'viewer' || name === 'admin.runners');
  if (watches || role === 'owner') return undefined;
  return refuse('forbidden', `${name} needs a token, and not a console session. Nothing was changed.`);
}

function describeFaults({ issues }: z.ZodError): string {
  const faults = issues.slice(0, 10).map(({ path, message }) => `${path.join('.') || 'The request'}: ${message}.`);
  return `${faults.join(' ').slice(0, 4000)} Nothing was changed.`;
}
