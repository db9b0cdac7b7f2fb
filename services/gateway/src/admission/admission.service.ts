import {
  type Call,
  hasRole,
  type Limits,
  limitVariable,
  type Operation,
  type OperationName,
  operations,
  type Outcome,
  reaches,
  refuse,
  succeed,
} from '@landfall/contracts';
import { LIMITS, Messenger } from '@landfall/platform';
import { Inject, Injectable } from '@nestjs/common';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { z } from 'zod';
import { type Caller, Tokens } from '../tokens/tokens.service';
import { Repeats } from './repeats.service';

/** A first clone of a large upstream, or the check of a large pack, takes longer than any wait. */
const PATIENCE_WITH_GIT_MS = 540_000;
const SLOW_WITH_GIT: OperationName[] = ['admin.repositories.add', 'fetch', 'runner.fetch'];

/** The inputs that admission itself reads. */
interface Scope {
  repository?: string;
  effort?: string;
  lease?: string;
  pack?: string;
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
      return refuse('forbidden', `${name} needs the role ${operation.role}, and ${actor.name} has ${actor.role}.`);
    }
    const parsed = operation.input.safeParse(body);
    if (!parsed.success) return refuse('invalid_arguments', z.prettifyError(parsed.error).slice(0, 4000));
    const input: Scope = parsed.data;
    if (input.repository !== undefined && !reaches(actor, input.repository)) {
      return refuse('forbidden', `The token of ${actor.name} does not reach the repository ${input.repository}.`);
    }
    const forward = (): Promise<Outcome<unknown>> => this.forward(name, { actor, input });
    if (operation.effect !== 'mutation' || requestId === undefined) return forward();
    return this.repeats.once({ caller, requestId, name, input }, forward);
  }

  private async forward(
    name: OperationName,
    call: { actor: Caller['actor']; input: Scope },
  ): Promise<Outcome<unknown>> {
    const boundary = await this.boundaryFor(name, call.input);
    if (!boundary.ok) return boundary;
    const slow = SLOW_WITH_GIT.includes(name) || call.input.pack !== undefined;
    const admitted = { ...call, ...boundary.data } as Call<OperationName>;
    return this.messenger.ask(name, admitted, slow ? PATIENCE_WITH_GIT_MS : undefined);
  }

  private async boundaryFor(
    verb: OperationName,
    { repository, effort, lease }: Scope,
  ): Promise<Outcome<{ fence?: number }>> {
    const { boundary, service }: Operation = operations[verb];
    const showsLease = lease !== undefined && service !== 'registry';
    if (repository === undefined || effort === undefined || !(boundary ?? showsLease)) return succeed({});
    return this.messenger.ask('boundary.admit', { repository, effort, verb, lease });
  }
}
