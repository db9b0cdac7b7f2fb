import { inboxOf, type Input, type OperationName, type Output, type Result } from '@landfall/contracts';
import { connect, type NatsConnection, type RequestOptions } from '@nats-io/transport-node';
import type { Deployment } from '../deployment';

/** An agent on NATS, with nothing but its token and the NATS client. */
export class NatsAgent {
  private constructor(readonly connection: NatsConnection) {}

  static async connect({ natsUrl = '' }: Deployment, token: string): Promise<NatsAgent> {
    return new NatsAgent(
      await connect({ servers: new URL(natsUrl).host, token, inboxPrefix: inboxOf(token), reconnect: false }),
    );
  }

  call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    options?: Partial<RequestOptions>,
  ): Promise<Result<Output<Name>>> {
    return this.send(`landfall.api.${name}`, JSON.stringify(input), options);
  }

  async send<Reply>(subject: string, body: string, options?: Partial<RequestOptions>): Promise<Reply> {
    return (await this.connection.request(subject, body, { timeout: 30_000, ...options })).json<Reply>();
  }
}
