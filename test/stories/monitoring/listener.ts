import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Heard {
  path: string;
  headers: Record<string, string>;
  body: Buffer;
}

/** An HTTP server on loopback that keeps what it is sent, and answers as the story says. */
export class Listener {
  readonly heard: Heard[] = [];
  answer = (reply: ServerResponse): unknown => reply.end();

  private readonly server = createServer((request, reply) => {
    const headers = request.headers as Heard['headers'];
    buffer(request).then(
      (body) => {
        this.heard.push({ path: request.url ?? '', headers, body });
        this.answer(reply);
      },
      () => reply.destroy(),
    );
  });

  static async start(): Promise<Listener> {
    const listener = new Listener();
    await once(listener.server.listen(0, '127.0.0.1').unref(), 'listening');
    return listener;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}
