import type { WebhookEvent } from '@landfall/contracts';
import { everyPage } from '../server/pages';
import { type Reply, shown } from '../terminal/reply';
import { headline, paint, table } from '../terminal/style';
import { administerIn, type RepoOption } from './administer';

export interface WebhookOptions extends RepoOption {
  event?: WebhookEvent[];
}

export interface DeliveriesOptions extends RepoOption {
  offset?: number;
  limit?: number;
}

export async function addWebhook(url: string, options: WebhookOptions): Promise<Reply> {
  const added = await administerIn(options, (admin, repository) =>
    admin.call('admin.webhooks.add', { repository, url, events: options.event }),
  );
  return shown(added, ({ id, origin, events, secret }) => [
    headline(`Added ${paint.bold(id)}, which posts to ${origin}. Its secret is shown only this once.`),
    paint.dim(`  ${events.join(', ')}`),
    '',
    secret,
  ]);
}

export async function listWebhooks(options: RepoOption): Promise<Reply> {
  const listed = await administerIn(options, (admin, repository) =>
    everyPage('webhooks', (page) => admin.call('admin.webhooks', { repository, ...page })),
  );
  return shown(listed, ({ webhooks }) =>
    table(
      webhooks.map(({ id, origin, pending, error, events }) => [
        id,
        origin,
        String(pending),
        error ? paint.red(error) : '',
        events.join(', '),
      ]),
      ['ID', 'RECEIVER', 'PENDING', 'FAILING WITH', 'EVENTS'],
    ),
  );
}

export async function removeWebhook(webhook: string, options: RepoOption): Promise<Reply> {
  const removed = await administerIn(options, (admin, repository) =>
    admin.call('admin.webhooks.remove', { repository, webhook }),
  );
  return shown(removed, ({ id, origin }) => [headline(`Deleted ${paint.bold(id)}, which posted to ${origin}.`)]);
}

export async function testWebhook(webhook: string, options: RepoOption): Promise<Reply> {
  const tested = await administerIn(options, (admin, repository) =>
    admin.call('admin.webhooks.test', { repository, webhook }),
  );
  return shown(tested, ({ origin, delivery }) => [headline(`${origin} took the test event ${delivery}.`)]);
}

export async function listDeliveries(webhook: string, options: DeliveriesOptions): Promise<Reply> {
  const { offset, limit } = options;
  const listed = await administerIn(options, (admin, repository) =>
    admin.call('admin.webhooks.deliveries', { repository, webhook, offset, limit }),
  );
  return shown(listed, ({ deliveries, total, next_offset }) => [
    ...table(
      deliveries.map(({ id, at, type, state, attempts, next_attempt_at, error }) => [
        id,
        at,
        type,
        next_attempt_at ? `due ${next_attempt_at}` : state,
        String(attempts),
        error ? paint.red(error) : '',
      ]),
      ['ID', 'AT', 'EVENT', 'STATE', 'ATTEMPTS', 'ERROR'],
    ),
    ...(next_offset === null ? [] : [paint.dim(`Of ${total}. Add --offset ${next_offset} for older ones.`)]),
  ]);
}
