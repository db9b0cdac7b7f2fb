import {
  type Call,
  hasRole,
  leasesBoundary,
  type Limits,
  limitVariable,
  type Operation,
  type OperationName,
  operations,
  type Outcome,
  policies,
  policyIn,
  reaches,
  refuse,
  step,
  succeed,
  verbBehind,
} from '@landfall/contracts';
import { LIMITS, Messenger } from '@landfall/platform';
import { Inject, Injectable } from '@nestjs/common';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import type { z } from 'zod';
import { type Caller, Tokens } from '../tokens/tokens.service';
import { Repeats } from './repeats.service';

/** The inputs that admission itself reads. */
interface Scope {
  repository?: string;
  effort?: string;
  lease?: string;
  verb?: string;
}

/** The one path by which a call reaches a service, whichever interface it came through. */
@Injectable()
export class Admission {
  private readonly rate: RateLimiterMemory;

  constructor(
    private readonly tokens: Tokens,
    private readonly repeats: Repeats,
    private readonly messenger: Messenger,
    @Inject(LIMITS) limits: Limits,
  ) {
    this.rate = new RateLimiterMemory({ points: limits.requests_per_second, duration: 1 });
  }

  /** Comes first, so that nothing of a stranger's request is read. */
  async authenticate(secret: string | undefined): Promise<Outcome<Caller>> {
    const caller = await this.tokens.identify(secret);
    // A whole pool shares a runner token, and its slots already bound what it asks.
    if (!caller.ok || caller.data.actor.role === 'runner') return caller;
    const { consumedPoints, msBeforeNext } = await this.rate.penalty(caller.data.tokenId);
    if (consumedPoints <= this.rate.points) return caller;
    const message = `A token may make ${this.rate.points} requests a second (${limitVariable('requests_per_second')}).`;
    return refuse('limit_exceeded', `${message} Nothing was changed.`, [], { retry_after_ms: msBeforeNext });
  }

  async call(caller: Caller, name: OperationName, body: unknown, requestId?: string): Promise<Outcome<unknown>> {
    const { actor } = caller;
    const operation: Operation = operations[name];
    if (operation.role !== null && !hasRole(actor, operation.role)) {
      return refuse(
        'forbidden',
        `${name} needs the role ${operation.role}, and the token of ${actor.name} has the role ${actor.role}. Nothing was changed.`,
        [step(['login', 'URL'], `with a token of the role ${operation.role}`)],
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
    const forward = (): Promise<Outcome<unknown>> => this.forward(name, { actor, input });
    if (operation.effect !== 'mutation' || requestId === undefined) return forward();
    return this.repeats.once({ caller, requestId, name, input }, forward);
  }

  private async forward(
    name: OperationName,
    call: { actor: Caller['actor']; input: Scope },
  ): Promise<Outcome<unknown>> {
    const owned = name === 'journal.enter' ? await this.ownershipFor(call) : undefined;
    if (owned?.ok === false) return owned;
    const boundary = await this.boundaryFor(name, call.input);
    if (!boundary.ok) return boundary;
    return this.messenger.ask(name, { ...call, ...boundary.data } as Call<OperationName>);
  }

  /** The registry does not know whose an effort is, and a stranger must not be able to hold its boundary. */
  private async ownershipFor({ actor, input }: { actor: Caller['actor']; input: Scope }): Promise<Outcome<object>> {
    const { repository, effort, verb = '' } = input;
    const policy = policyIn(policies, verb);
    if (repository === undefined || effort === undefined || !policy.ok || !leasesBoundary(policy.data))
      return succeed({});
    return this.messenger.ask('effort.admit', { actor, input: { repository, effort } });
  }

  private async boundaryFor(
    name: OperationName,
    { repository, effort, lease }: Scope,
  ): Promise<Outcome<{ fence?: number }>> {
    const verb = verbBehind(policies, name);
    const showsLease = lease !== undefined && operations[name].service !== 'registry';
    if (repository === undefined || effort === undefined || !(verb ?? showsLease)) return succeed({});
    return this.messenger.ask('boundary.admit', { repository, effort, verb: verb ?? name, lease });
  }
}

function describeFaults({ issues }: z.ZodError): string {
  const faults = issues.slice(0, 10).map(({ path, message }) => `${path.join('.') || 'The request'}: ${message}.`);
  return `${faults.join(' ').slice(0, 4000)} Nothing was changed.`;
}
