import {
  type ClientProxy,
  ClientProxyFactory,
  type CustomTransportStrategy,
  ServerNats,
  Transport,
} from '@nestjs/microservices';
import type { Bus } from './bus';

export class NatsBus implements Bus {
  private readonly options;

  constructor(address: string) {
    const { host, protocol, username, password } = new URL(address);
    this.options = {
      servers: [host],
      ...(protocol === 'tls:' && { tls: {} }),
      ...(username && { user: decodeURIComponent(username), pass: decodeURIComponent(password) }),
      // The default gives up for good after twenty seconds without a server.
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
    };
  }

  server(): CustomTransportStrategy {
    return new ServerNats({ ...this.options, gracefulShutdown: true });
  }

  client(): ClientProxy {
    return ClientProxyFactory.create({ transport: Transport.NATS, options: this.options });
  }
}
