import {
  type Actor,
  type Answer,
  type Call,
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
  async create({ actor, input }: Call<'admin.tokens.create'>): Answer<'admin.tokens.create'> {
    const outside = input.repositories?.find((repository) => !reaches(actor, repository));
    if (outside) return refuse('forbidden', `This token does not reach ${outside}, so it cannot make one that does.`);
    const holder = { name: input.name, role: input.role, repositories: input.repositories ?? actor.repositories };
    const { token, secret } = await this.tokens.issue(holder, input.ttl_ms);
    log.info({ by: actor.name, id: token.id, holder }, 'Made a token');
    return succeed({ ...viewOf(token), token: secret });
  }

  @Handles('admin.tokens.revoke')
  async revoke({ actor, input }: Call<'admin.tokens.revoke'>): Answer<'admin.tokens.revoke'> {
    const token = await this.database.entities.findOneBy(Token, { ...withinScopeOf(actor), id: input.id });
    if (!token)
      return refuse('not_found', `No token has the id ${input.id}.`, [step(['admin', 'token', 'list'], 'for ids')]);
    if (token.configured) {
      return refuse('forbidden', "That token comes from the server's settings. Replace it there, and restart.");
    }
    await this.database.entities.update(Token, token.id, { revoked: true });
    log.info({ by: actor.name, id: token.id }, 'Revoked a token');
    return succeed(viewOf({ ...token, revoked: true }));
  }
}

function withinScopeOf({ repositories }: Actor): FindOptionsWhere<Token> {
  return repositories === null ? {} : { repositories: ArrayContainedBy(repositories) };
}

function viewOf({ id, name, role, repositories, revoked, expiresAt }: Token): TokenView {
  return { id, name, role, repositories, revoked, expires_at: expiresAt?.toISOString() ?? null };
}
