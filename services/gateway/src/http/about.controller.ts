import { Database, Messenger } from '@landfall/platform';
import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { openApiDocument } from './openapi';

/** What may be asked without a token. */
@Controller()
export class AboutController {
  private document?: object;

  constructor(
    private readonly database: Database,
    private readonly messenger: Messenger,
  ) {}

  @Get('healthz')
  alive(): { ok: true; pid: number } {
    return { ok: true, pid: process.pid };
  }

  @Get('readyz')
  async ready(@Res() reply: FastifyReply): Promise<void> {
    const [landing, registry] = await Promise.all([
      this.messenger.ask('landing.ready', {}),
      this.messenger.ask('registry.ready', {}),
      this.database.sql`SELECT 1`,
    ]);
    const ok = landing.ok && registry.ok;
    await reply.status(ok ? 200 : 503).send({ ok, landing: landing.ok, registry: registry.ok });
  }

  @Get('openapi.json')
  openApi(): object {
    return (this.document ??= openApiDocument());
  }
}
