export const SETTINGS = Symbol('gateway settings');

export interface GatewaySettings {
  host: string;
  port: number;
  /** The only names that a request's Host header may give. Without them, any. */
  allowedHosts?: string[];
  /** The first admin's token, and the runners'. Each stays good for as long as it is configured. */
  adminToken: string;
  runnerToken?: string;
  /** Opens the API over NATS. The seed is that of the account key which the NATS server trusts to sign users in. */
  nats?: { url: string; issuerSeed: string };
}
