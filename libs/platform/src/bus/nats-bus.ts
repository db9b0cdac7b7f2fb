import type { NodeConnectionOptions } from '@nats-io/transport-node';
import {
  type ClientProxy,
  ClientProxyFactory,
  type CustomTransportStrategy,
  ServerNats,
  Transport,
} from '@nestjs/microservices';
import type { Bus } from './bus';

export function natsOptions(address: string): NodeConnectionOptions {
  const { host, protocol, username, password } = new URL(address);
  return {
    servers: [host],
    ...(protocol === 'tls:' && { tls: {} }),
    ...(username && { user: decodeURIComponent(username), pass: decodeURIComponent(password) }),
    // The default gives up for good after twenty seconds without a server.
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
  };
}

export class NatsBus implements Bus {
  constructor(private readonly address: string) {}

  server(): CustomTransportStrategy {
    return new ServerNats({ ...natsOptions(this.address), gracefulShutdown: true });
  }

  client(): ClientProxy {
    return ClientProxyFactory.create({ transport: Transport.NATS, options: natsOptions(this.address) });
  }
}
