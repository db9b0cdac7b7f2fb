import {
  ClientProxy,
  type CustomTransportStrategy,
  type ReadPacket,
  Server,
  type WritePacket,
} from '@nestjs/microservices';
import type { Bus } from './bus';

/** A bus for services that share a process. Messages pass through JSON, so nothing works here that fails on NATS. */
export class InProcessBus implements Bus {
  private readonly servers = new Set<InProcessServer>();

  server(): CustomTransportStrategy {
    return new InProcessServer(this.servers);
  }

  client(): ClientProxy {
    return new InProcessClient(this.servers);
  }
}

function throughJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

class InProcessServer extends Server implements CustomTransportStrategy {
  private readonly inFlight = new Set<Promise<unknown>>();

  constructor(private readonly listening: Set<InProcessServer>) {
    super();
  }

  listen(ready: () => void): void {
    this.listening.add(this);
    ready();
  }

  async close(): Promise<void> {
    this.listening.delete(this);
    await Promise.allSettled(this.inFlight);
  }

  handles({ pattern }: ReadPacket): boolean {
    return this.messageHandlers.has(pattern as string);
  }

  async deliver({ pattern, data }: ReadPacket, reply: (value: unknown) => void): Promise<void> {
    const handler = this.messageHandlers.get(pattern as string);
    const replies = this.transformToObservable(handler?.(throughJson(data))).forEach(reply);
    this.inFlight.add(replies);
    await replies.finally(() => this.inFlight.delete(replies));
  }

  on(): void {
    // There is no connection, and so there are no connection events.
  }

  unwrap<T>(): T {
    return this.listening as T;
  }
}

class InProcessClient extends ClientProxy {
  constructor(private readonly listening: Set<InProcessServer>) {
    super();
  }

  connect(): Promise<void> {
    return Promise.resolve();
  }

  close(): void {
    // It holds nothing open.
  }

  unwrap<T>(): T {
    return this.listening as T;
  }

  protected publish(packet: ReadPacket, respond: (packet: WritePacket) => void): () => void {
    const [server] = this.serversFor(packet);
    const delivered = server?.deliver(packet, (response) => respond({ response: throughJson(response) }));
    (delivered ?? Promise.reject(new Error('No service is listening'))).then(
      () => respond({ isDisposed: true }),
      (err: unknown) => respond({ err }),
    );
    return () => undefined;
  }

  protected dispatchEvent<T>(packet: ReadPacket): Promise<T> {
    return Promise.all(this.serversFor(packet).map((server) => server.deliver(packet, () => undefined))) as Promise<T>;
  }

  private serversFor(packet: ReadPacket): InProcessServer[] {
    return [...this.listening].filter((server) => server.handles(packet));
  }
}
