import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Upstream } from './upstream';

/** Serves an upstream through `git http-backend` on loopback, to one user with one token. */
export class GitHost {
  static readonly USER = 'bot';
  /** Where to send every request instead, if anywhere. */
  movedTo?: GitHost;
  /** Each login that was offered, and every command line on the machine while the first good one was in use. */
  readonly offered: string[] = [];
  processes = '';
  private readonly server = createServer((request, response) => void this.answer(request, response));

  private constructor(
    private readonly upstream: Upstream,
    public token: string,
  ) {}

  static async serve(upstream: Upstream, token: string): Promise<GitHost> {
    const host = new GitHost(upstream, token);
    await once(host.server.listen(0, '127.0.0.1').unref(), 'listening');
    return host;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  get url(): string {
    return `${this.origin}/${basename(this.upstream.path)}`;
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (this.movedTo) return response.writeHead(302, { location: this.movedTo.origin + request.url }).end();
    const login = Buffer.from(request.headers.authorization?.replace('Basic ', '') ?? '', 'base64').toString();
    if (login) this.offered.push(login);
    if (login !== `${GitHost.USER}:${this.token}`) {
      // Git repeats a plain text body to its user, and a careless host puts the login in it.
      const headers = { 'www-authenticate': 'Basic realm="git"', 'content-type': 'text/plain' };
      return response.writeHead(401, headers).end(`No access for ${login}\n`);
    }
    this.processes ||= execFileSync('ps', ['-Aww', '-o', 'args=']).toString();

    const [path, query = ''] = (request.url ?? '').split('?');
    const env = {
      ...{ PATH: process.env.PATH, GIT_PROJECT_ROOT: dirname(this.upstream.path), GIT_HTTP_EXPORT_ALL: '1' },
      ...{ REMOTE_USER: GitHost.USER, REQUEST_METHOD: request.method, PATH_INFO: path, QUERY_STRING: query },
      ...{ CONTENT_TYPE: request.headers['content-type'], HTTP_CONTENT_ENCODING: request.headers['content-encoding'] },
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin).on('error', () => undefined);
    const said = await buffer(backend.stdout);
    const headEnd = said.indexOf('\r\n\r\n');
    const lines = said.subarray(0, headEnd).toString().split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      lines.map((line) => line.split(': ') as [string, string]),
    );
    return response.writeHead(parseInt(Status), headers).end(said.subarray(headEnd + 4));
  }
}
