import { z } from 'zod';
import { plainName, timestamp } from '../names';
import { inRepository, type Operation, page, paged } from './operation';

const webhookEvent = z.enum([
  'submission.awaiting_approval',
  'submission.awaiting_variance',
  'submission.landed',
  'trunk.red',
  'trunk.green',
]);
export type WebhookEvent = z.infer<typeof webhookEvent>;

const deliveryView = z.object({
  /** Sent as `webhook-id`, the same on every attempt. */
  id: z.string(),
  type: z.enum([...webhookEvent.options, 'webhook.test']),
  at: timestamp,
  state: z.enum(['pending', 'delivered', 'failed']),
  attempts: z.number(),
  next_attempt_at: timestamp.nullable(),
  /** Why its last attempt failed: a status or an error's code, and never the receiver's own words. */
  error: z.string().nullable(),
});
export type DeliveryView = z.infer<typeof deliveryView>;

const webhookView = z.object({
  id: z.string(),
  /** The rest of an address is often a secret, and is not shown. */
  origin: z.string(),
  events: z.array(webhookEvent),
  added_by: z.string(),
  added_at: timestamp,
  /** How many deliveries have yet to arrive. */
  pending: z.number(),
  /** Why the latest attempt failed, if it did. */
  error: z.string().nullable(),
});
export type WebhookView = z.infer<typeof webhookView>;

const byAdmin = { service: 'landing', role: 'admin' } as const;
const onWebhook = inRepository.extend({ webhook: plainName });

export const webhookOperations = {
  'admin.webhooks': {
    summary: "List a repository's webhooks",
    ...byAdmin,
    effect: 'read',
    input: inRepository.extend(paged),
    output: z.object({ webhooks: z.array(webhookView), ...page }),
  },
  'admin.webhooks.add': {
    summary: "Have a repository's events posted to an address, signed with a secret that is shown only now",
    ...byAdmin,
    // Whoever chooses the address can reach the server's own network, and no list of forbidden ranges is ever whole.
    serverWide: true,
    effect: 'mutation',
    input: inRepository.extend({
      url: z.url({ protocol: /^https?$/, normalize: true, error: 'must be an http or https address' }).max(2000),
      events: z.array(webhookEvent).min(1).default(webhookEvent.options),
    }),
    output: webhookView.extend({ secret: z.string() }),
  },
  'admin.webhooks.remove': {
    summary: 'Delete a webhook, with the deliveries that it still had to make',
    ...byAdmin,
    effect: 'mutation',
    input: onWebhook,
    output: z.object({ id: z.string(), origin: z.string() }),
  },
  'admin.webhooks.test': {
    summary: 'Post a test event once. It is refused as rejected unless the receiver takes it',
    ...byAdmin,
    effect: 'mutation',
    input: onWebhook,
    output: z.object({ id: z.string(), origin: z.string(), delivery: z.string() }),
  },
  'admin.webhooks.deliveries': {
    summary: "List a webhook's deliveries of the last week, newest first",
    ...byAdmin,
    effect: 'read',
    input: onWebhook.extend(paged),
    output: z.object({ deliveries: z.array(deliveryView), ...page }),
  },
} as const satisfies Record<string, Operation>;
