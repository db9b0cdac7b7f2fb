import {
  type Actor,
  type Answer,
  type Call,
  covers,
  hasRole,
  type Limits,
  type Outcome,
  type Output,
  reaches,
  refuse,
  step,
  succeed,
  type TokenView,
} from '@landfall/contracts';
import { Database, Handles, LIMITS, log, pageOf } from '@landfall/platform';
import { Controller, Inject } from '@nestjs/common';
import { ArrayContainedBy, type FindOptionsWhere } from 'typeorm';
import { Token } from './token.entity';
import { Tokens } from './tokens.service';

const DAY_MS = 86_400_000;
const STANDARD_TTL_MS = 90 * DAY_MS;
const MOST_DAYS_ISSUED = 7;

@Controller()
export class TokensController {
  constructor(
    private readonly database: Database,
    private readonly tokens: Tokens,
    @Inject(LIMITS) private readonly limits: Limits,
  ) {}

  @Handles('whoami')
  whoami({ actor }: Call<'whoami'>): Outcome<Output<'whoami'>> {
    return succeed({ ...actor, limits: this.limits });
  }

  @Handles('admin.tokens')
  async list({ actor, input }: Call<'admin.tokens'>): Answer<'admin.tokens'> {
    const [tokens, total] = await this.database.entities.findAndCount(Token, {
      where: withinScopeOf(actor),
      order: { createdAt: 'ASC', id: 'ASC' },
      skip: input.offset,
      take: input.limit,
    });
    return succeed({ tokens: tokens.map(viewOf), ...pageOf(total, input.offset, tokens.length) });
  }

  @Handles('admin.tokens.create')
  async create({ actor, tokenId, input }: Call<'admin.tokens.create'>): Answer<'admin.tokens.create'> {
    const outside = input.repositories?.find((repository) => !reaches(actor, repository));
    if (outside) return refuse('forbidden', `This token does not reach ${outside}, so it cannot make one that does.`);
    const ttl = hasRole(actor, 'admin')
      ? succeed(input.ttl_ms ?? STANDARD_TTL_MS)
      : await this.issuersTtl(tokenId, input);
    if (!ttl.ok) return ttl;
    const holder = { name: input.name, role: input.role, repositories: input.repositories ?? actor.repositories };
    const { token, secret } = await this.tokens.issue(holder, ttl.data);
    log.info({ by: actor.name, id: token.id, holder }, 'Made a token');
    return succeed({ ...viewOf(token), token: secret });
  }

  @Handles('admin.tokens.revoke')
  async revoke({ actor, input }: Call<'admin.tokens.revoke'>): Answer<'admin.tokens.revoke'> {
    const token = await this.database.entities.findOneBy(Token, { id: input.id });
    if (!token)
      return refuse('not_found', `No token has the id ${input.id}.`, [step(['admin', 'token', 'list'], 'for ids')]);
    if (!covers(actor, token.repositories)) {
      return refuse('forbidden', 'That token reaches a repository that this one does not. Nothing was changed.');
    }
    if (token.configured) {
      return refuse('forbidden', "That token comes from the server's settings. Replace it there, and restart.");
    }
    await this.database.entities.update(Token, token.id, { revoked: true });
    log.info({ by: actor.name, id: token.id }, 'Revoked a token');
    return succeed(viewOf({ ...token, revoked: true }));
  }

  /** What an issuer makes is short-lived, and ends no later than the issuer's own token. */
  private async issuersTtl(
    id = '',
    { role, ttl_ms = DAY_MS }: Call<'admin.tokens.create'>['input'],
  ): Promise<Outcome<number>> {
    if (role !== 'agent')
      return refuse('forbidden', 'An issuer makes only tokens of the role agent. Nothing was made.');
    if (ttl_ms > MOST_DAYS_ISSUED * DAY_MS) {
      return refuse('forbidden', `A token from an issuer lasts at most ${MOST_DAYS_ISSUED} days. Nothing was made.`);
    }
    const { expiresAt } = await this.database.entities.findOneByOrFail(Token, { id });
    return succeed(Math.min(ttl_ms, (expiresAt?.getTime() ?? Infinity) - Date.now()));
  }
}

function withinScopeOf({ repositories }: Actor): FindOptionsWhere<Token> {
  return repositories === null ? {} : { repositories: ArrayContainedBy(repositories) };
}

function viewOf({ id, name, role, repositories, revoked, expiresAt }: Token): TokenView {
  return { id, name, role, repositories, revoked, expires_at: expiresAt?.toISOString() ?? null };
}
