import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Controller, Get, NotFoundException, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';

const TYPES = new Map([
  ['index.html', 'text/html; charset=utf-8'],
  ['main.js', 'text/javascript; charset=utf-8'],
  ['main.css', 'text/css; charset=utf-8'],
  ['icon.svg', 'image/svg+xml'],
]);

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-cache',
};

/** The console's own files, from the folder `console` beside this bundle. They hold no data, and need no token. */
@Controller()
export class FilesController {
  /** These are relative, like every address in the console, so that a proxy may serve the gateway under a path. */
  @Get(['', 'console'])
  async lead(@Res() reply: FastifyReply): Promise<void> {
    await reply.redirect('console/', 302);
  }

  @Get('console/*')
  async serve(@Req() request: FastifyRequest<{ Params: { '*': string } }>, @Res() reply: FastifyReply): Promise<void> {
    const name = request.params['*'] || 'index.html';
    const type = TYPES.get(name);
    if (!type) throw new NotFoundException();
    const bytes = await readFile(join(import.meta.dirname, 'console', name));
    const etag = `"${createHash('sha256').update(bytes).digest('base64url')}"`;
    reply.headers({ ...HEADERS, etag });
    await (request.headers['if-none-match'] === etag ? reply.status(304).send() : reply.type(type).send(bytes));
  }
}
