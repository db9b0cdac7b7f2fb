import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { Client } from '@landfall/client';
import type { Output } from '@landfall/contracts';
import { adds, dataOf, type World } from '../../harness/story';

export function auditStories(world: World): void {
  test('records decisions, relayed consent and refusals once each, and shows a scoped admin only its own', async () => {
    const fleet = await world.fleet({ acceptance: 'agents_relay_consent = true' });
    const { repository } = fleet;
    const [effort] = await fleet.prove(adds('a'));
    const scoped = await fleet.token('admin', 'keeper');
    const keeper = new Client({ url: world.deployment.url, token: scoped });
    const once = { requestId: randomUUID() };

    dataOf(await fleet.agent.accept(effort, { confirmed: true }));
    await fleet.api.call('line.pause', { repository, why: 'Not mine to say \u001b[2J' }, once);
    await fleet.api.call('line.pause', { repository, why: 'Not mine to say \u001b[2J' }, once);
    const [made] = await Promise.all(
      [1, 2].map(() => keeper.call('admin.tokens.create', { name: 'n', role: 'viewer' }, once)),
    );
    await keeper.call('admin.tokens.create', { name: 'another', role: 'viewer' }, once);
    await keeper.call('admin.limits.reset', { name: 'pack_bytes' });

    const cli = fleet.cli.with({ LANDFALL_TOKEN: scoped });
    const { entries, total } = await cli.must<Output<'admin.audit'>>('admin', 'audit', '--limit', '4', '--since', '1h');
    expect(entries).toMatchObject([
      { actor: 'keeper', operation: 'admin.tokens.create', input: { name: 'another' }, outcome: 'invalid_arguments' },
      { actor: 'keeper', operation: 'admin.tokens.create', outcome: 'ok', result: { id: made?.ok && made.data.id } },
      { actor: 'agent', operation: 'line.pause', outcome: 'forbidden', relayed: false },
      { actor: 'agent', operation: 'accept', input: { commit: await effort.head() }, outcome: 'ok', relayed: true },
    ]);
    // The three more are the tokens that were made for this repository.
    expect(total).toBe(7);

    const filtered = async (filter: object) =>
      dataOf(await fleet.admin.call('admin.audit', filter)).entries.map(({ operation }) => operation);
    expect(await filtered({ actor: 'keeper', outcome: 'refused' })).toEqual([
      'admin.limits.reset',
      'admin.tokens.create',
    ]);
    expect(await filtered({ repository, operation: 'line' })).toEqual(['line.pause']);
    expect(await filtered({ repository, actor: 'agent', before: entries[2]?.id })).toEqual(['accept']);
  });

  test('does nothing that it cannot record, and lets no entry be changed', async () => {
    const fleet = await world.fleet();
    const { repository } = fleet;
    await world.query(`ALTER TABLE gateway.audit ADD CONSTRAINT full_disk CHECK (operation <> 'line.pause') NOT VALID`);
    const unrecorded = await fleet.admin.call('line.pause', { repository });
    await world.query('ALTER TABLE gateway.audit DROP CONSTRAINT full_disk');

    expect(unrecorded).toBeRefused('unavailable');
    expect((await fleet.line()).paused).toBeNull();
    for (const table of ['gateway.audit', 'gateway.audit_outcomes']) {
      for (const change of [`UPDATE ${table} SET at = now()`, `DELETE FROM ${table}`, `TRUNCATE ${table} CASCADE`]) {
        await expect(world.query(change)).rejects.toThrow('append-only');
      }
    }
  });
}
