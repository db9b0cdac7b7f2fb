import type { ClientProxy, CustomTransportStrategy } from '@nestjs/microservices';

/** The two ends of a Nest transport. */
export interface Bus {
  server(): CustomTransportStrategy;
  client(): ClientProxy;
}
