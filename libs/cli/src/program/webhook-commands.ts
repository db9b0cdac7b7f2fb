import type { Command } from 'commander';
import type { RepoOption } from '../admin/administer';
import type { DeliveriesOptions, WebhookOptions } from '../admin/webhooks';
import { declare, each, integer, repoOption, type Runs } from './declaration';

const webhooks = (): Promise<typeof import('../admin/webhooks')> => import('../admin/webhooks');

export function declareWebhookCommands(admin: Command, runs: Runs): void {
  const webhook = declare(
    admin,
    'webhook',
    'Have landings, waiting decisions and a red trunk posted to you',
    'landfall admin webhook list',
  );
  const command = (usage: string, summary: string, example: string): Command =>
    declare(webhook, usage, summary, example).addOption(repoOption());

  command(
    'add <url>',
    'Add a webhook, and show its secret once',
    'landfall admin webhook add https://hooks.example.com/landfall --event trunk.red',
  )
    .option('--event <type>', 'post only this type of event; may be repeated (default: all)', each)
    .action(runs(async (url: string, options: WebhookOptions) => (await webhooks()).addWebhook(url, options)));

  command('list', 'List the webhooks, and which are failing', 'landfall admin webhook list --repo shop').action(
    runs(async (options: RepoOption) => (await webhooks()).listWebhooks(options)),
  );

  command(
    'deliveries <id>',
    'List recent deliveries and their errors',
    'landfall admin webhook deliveries wh_3f9a1c0b77de',
  )
    .option('--limit <count>', 'how many to show', integer(1, 200), 20)
    .option('--offset <count>', 'how many newer ones to skip', integer(0))
    .action(runs(async (id: string, options: DeliveriesOptions) => (await webhooks()).listDeliveries(id, options)));

  command(
    'test <id>',
    'Post a test event, and say how that went',
    'landfall admin webhook test wh_3f9a1c0b77de',
  ).action(runs(async (id: string, options: RepoOption) => (await webhooks()).testWebhook(id, options)));

  command('remove <id>', 'Delete a webhook', 'landfall admin webhook remove wh_3f9a1c0b77de').action(
    runs(async (id: string, options: RepoOption) => (await webhooks()).removeWebhook(id, options)),
  );
}
