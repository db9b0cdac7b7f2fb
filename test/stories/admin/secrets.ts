import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { adds, dataOf, type Fleet, type Project, until, type World, writes } from '../../harness/story';
import { everythingKept } from './traces';

const ASKS = 'secrets = ["API_KEY"]';
const record = (file: string) => `printf %s "$API_KEY" > "$STAGE/${file}"`;

/** It prints the secret in two writes, and stays held between them for as long as the story likes. */
const PRINTS = `${record('given')}; printf 'key: %.9s' "$API_KEY"; sh "$STAGE/prologue" printing; echo "\${API_KEY#?????????}."`;

const project: Project = { gate: (stage) => stage.job('deploy', PRINTS, ASKS) + stage.job('lint', record('lint')) };

function setKey({ admin, repository }: Fleet, secret: string) {
  return admin.call('admin.secrets.set', { repository, name: 'API_KEY', secret });
}

async function outputOf({ api, repository }: Fleet, effort: string, job: string): Promise<string> {
  const run = dataOf(await api.call('logs', { repository, effort })).jobs.find((each) => each.job === job)?.run;
  return run ? dataOf(await api.call('run', { repository, run })).output : '';
}

function waitsOn({ api, repository }: Fleet, effort: string, reason: string) {
  return until(async () => {
    const waiting = await api.call('await', { repository, effort, wait_ms: 0 });
    return !waiting.ok && waiting.data.progress?.waits_on.includes(reason);
  });
}

export function secretStories(world: World): void {
  test('holds a job until its secret is set, gives it to that job alone, masks it, and runs again on a new value', async () => {
    const fleet = await world.fleet(project);
    const { repository, stage } = fleet;
    const effort = await fleet.commit(adds('a'));
    const [first, second] = [randomUUID(), randomUUID()];
    const waiting = await effort.done('--wait', '0s');
    expect(waiting.data.progress?.waits_on).toContain('its secret API_KEY is not set');

    stage.hold('printing');
    const admin = fleet.cli.with({ LANDFALL_TOKEN: world.deployment.adminToken });
    await admin.fed(`${first}\n`).must('admin', 'secret', 'set', 'API_KEY');
    expect(await until(() => outputOf(fleet, 'a', 'deploy'))).toBe('key: ');
    stage.release('printing');
    expect(await fleet.agent.done(effort)).toSucceed();

    expect([stage.read('given'), stage.read('lint')]).toEqual([first, '']);
    expect(await outputOf(fleet, 'a', 'deploy')).toBe('key: ***.\n');

    dataOf(await setKey(fleet, second));
    expect(await fleet.agent.accept(effort)).toMatchObject({ data: { jobs_run: 1, jobs_reused: 1 } });
    expect(stage.read('given')).toBe(second);

    const listed = dataOf(await fleet.admin.call('admin.secrets', { repository }));
    expect(listed.secrets).toEqual([{ name: 'API_KEY', set_by: 'admin', set_at: expect.any(String) }]);
    const kept = await everythingKept(world);
    for (const secret of [first, second]) expect(kept).not.toContain(secret);
  });

  test('gives no secret to a job that a branch has granted one or has rewritten, until that is the trunk', async () => {
    const fleet = await world.fleet(project);
    const { stage } = fleet;
    dataOf(await setKey(fleet, 'the real key'));
    const gate = () => stage.job('deploy', record('rewritten'), ASKS) + stage.job('lint', record('lint'), ASKS);
    const [effort] = await fleet.prove(writes('greedy', { 'landfall.toml': fleet.config({ gate }) }));

    expect([stage.read('rewritten'), stage.read('lint')]).toEqual(['', '']);
    expect(await outputOf(fleet, 'greedy', 'lint')).toContain('the secret API_KEY is withheld');

    const owner = fleet.admin;
    dataOf(
      await owner.call('accept', {
        repository: fleet.repository,
        effort: 'greedy',
        commit: await effort.head(),
        confirmed: true,
      }),
    );
    expect(stage.read('lint')).toBe('');
    await effort.git.run(['commit', '--quiet', '--allow-empty', '-m', 'The same tree']);
    expect(await fleet.agent.done(effort)).toMatchObject({ data: { jobs_run: 2 } });
    expect([stage.read('rewritten'), stage.read('lint')]).toEqual(['the real key', 'the real key']);
  });

  test('lets the trunk take back a secret that is not set, after which no waiting gate gets it', async () => {
    const fleet = await world.fleet(project);
    const { admin, repository, stage } = fleet;
    const gate = () => stage.job('deploy', 'true');
    const [mend] = await fleet.prove(writes('mend', { 'landfall.toml': fleet.config({ gate }) }));
    await (await fleet.commit(adds('early'))).done('--wait', '0s');
    expect(dataOf(await admin.call('doctor', { repository })).checks.at(-1)).toMatchObject({
      check: 'secrets',
      ok: false,
    });

    dataOf(await admin.call('accept', { repository, effort: 'mend', commit: await mend.head(), confirmed: true }));
    dataOf(await setKey(fleet, 'for other jobs now'));

    await waitsOn(fleet, 'early', 'no longer gives it the secret API_KEY');
    expect(stage.has('given')).toBe(false);
    dataOf(await fleet.api.call('cancel', { repository, effort: 'early' }));
  });

  test('blames nobody for a secret that will not decrypt, and goes on once it is set again', async () => {
    const fleet = await world.fleet(project);
    const { repository } = fleet;
    dataOf(await setKey(fleet, 'the real key'));
    dataOf(await fleet.admin.call('admin.secrets.set', { repository, name: 'OTHER', secret: 'for another job' }));
    await world.query(
      `UPDATE landing.secrets SET sealed = (SELECT sealed FROM landing.secrets WHERE repository = $1 AND name = 'OTHER') WHERE repository = $1`,
      [repository],
    );
    const effort = await fleet.commit(adds('a'));
    const proving = fleet.agent.done(effort);

    await waitsOn(fleet, 'a', 'does not open the secret API_KEY');
    expect(fleet.stage.has('given')).toBe(false);

    dataOf(await setKey(fleet, 'the real key'));
    expect(await proving).toSucceed();
  });
}
