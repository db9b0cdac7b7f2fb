import {
  ClientProxy,
  type CustomTransportStrategy,
  type ReadPacket,
  Server,
  type WritePacket,
} from '@nestjs/microservices';
import { firstValueFrom } from 'rxjs';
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

  /** The handler's reply, or nothing if this server has no handler for the subject. */
  deliver({ pattern, data }: ReadPacket): Promise<unknown> | undefined {
    const handler = this.messageHandlers.get(pattern as string);
    if (!handler) return undefined;
    const reply = firstValueFrom(this.transformToObservable(handler(throughJson(data))), { defaultValue: null });
    this.inFlight.add(reply);
    return reply.finally(() => this.inFlight.delete(reply));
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
    this.request(packet).then(
      (response) => respond({ response: throughJson(response), isDisposed: true }),
      (err: unknown) => respond({ err, isDisposed: true }),
    );
    return () => undefined;
  }

  protected async dispatchEvent<T>(packet: ReadPacket): Promise<T> {
    return (await Promise.allSettled([...this.listening].flatMap((server) => server.deliver(packet) ?? []))) as T;
  }

  private request(packet: ReadPacket): Promise<unknown> {
    for (const server of this.listening) {
      const reply = server.deliver(packet);
      if (reply) return reply;
    }
    return Promise.reject(new Error('No service is listening'));
  }
}
