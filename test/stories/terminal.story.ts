import { chmod } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { adds, authorEnvironment, inEveryMode, UNMET, until, watchingPlan, editsRow } from '../harness/story';
import { isAlive, journaled, pidIn, scripts } from '../harness/story/project-code';
import { keys, LANDFALL, Terminal } from '../harness/story/terminal';

inEveryMode('at a terminal', { only: 'embedded', env: { LANDFALL_LEASE_MS: '2000' } }, (world) => {
  const gated = async () => {
    const fleet = await world.fleet({
      gate: (stage) =>
        stage.job('test') +
        scripts({
          dev: `sh -c 'echo $$ > "${stage.path}/watcher"; echo watching; while sleep 0.1; do ls > /dev/null; done'; echo over`,
          format: 'echo formatted >> a.txt',
        }),
    });
    return { fleet, effort: await fleet.commit(adds('a')) };
  };

  test('a shell and a watching dev server stay open while done passes', async () => {
    const { fleet, effort } = await gated();
    const [shell, dev] = [new Terminal(fleet.cli, 'shell', 'a'), new Terminal(effort.cli, 'scripts', 'dev')];
    await dev.shows(/watching/);
    await shell.type('echo in $LANDFALL_EFFORT\r').shows(/in a/);

    expect(await effort.done()).toSucceed();

    await shell.type(`${LANDFALL} status\r`).shows(/proven[^]*running[^]*scripts dev/);
    const watcher = await pidIn(fleet, 'watcher');
    expect(isAlive(watcher)).toBe(true);
    expect(await dev.type(keys.ctrlC).closed).toBe(130);
    expect(isAlive(watcher)).toBe(false);
    expect(await shell.type('exit 7\r').closed).toBe(7);
  });

  test('a shell opens during a gate, where a second verb is refused and a script that edits the tree fails the gate', async () => {
    const { fleet, effort } = await gated();
    fleet.stage.hold();
    const gate = new Terminal(effort.cli, 'done');
    await fleet.stage.begins('a');
    const { pid } = await journaled(fleet, { verb: 'done' });

    const shell = new Terminal(effort.cli, 'shell');
    await shell.type(`${LANDFALL} update\r`).shows(new RegExp(`held by .landfall done. \\(agent, process ${pid} `));
    await shell.type(`${LANDFALL} scripts format; echo status $?\r`).shows(/status 0/);
    fleet.stage.release();

    await gate.shows(/tree_changed/);
    expect(await gate.closed).toBe(1);
    await shell.type('exit\r').closed;
  });

  test('a killed holder’s boundary lapses', async () => {
    const { fleet, effort } = await gated();
    fleet.stage.hold();
    const holder = new Terminal(effort.cli, 'test');
    await fleet.stage.begins('a');
    expect(await new Terminal(effort.cli, 'update').closed).toBe(1);

    process.kill((await journaled(fleet, { verb: 'test' })).pid, 'SIGKILL');
    await holder.closed;
    await journaled(fleet, { verb: 'test', state: 'lapsed' });

    expect(await new Terminal(effort.cli, 'update').closed).toBe(0);
  });

  test('a shell keeps its job control, and Ctrl-C ends only its job', async () => {
    const { effort } = await gated();
    const shell = new Terminal(effort.cli, 'shell');
    await shell.type(`sh -c 'echo job $((6 * 7)); exec cat'\r`).shows(/job 42/);

    await shell.type(keys.ctrlZ).shows(/Stopped.*exec cat/);
    await shell.type('fg\r').shows(/exec cat/);
    await shell.type('echoed\r').shows(/echoed\s+echoed/);
    await shell.type(keys.ctrlC).shows(/[$#] $/);

    expect(await shell.type('exit $?\r').closed).toBe(130);
  });

  test('ending a session from outside ends all that its child started', async () => {
    const { fleet, effort } = await gated();
    const session = new Terminal(
      effort.cli,
      'agent',
      '--',
      'sh',
      '-c',
      `nohup sleep 600 > /dev/null & echo $! > "${fleet.stage.path}/tool"; wait`,
    );
    const tool = await pidIn(fleet, 'tool');

    process.kill((await journaled(fleet, { verb: 'agent' })).pid, 'SIGTERM');

    expect(await session.closed).toBe(143);
    await until(() => !isAlive(tool));
  });

  test('from the desk an owner starts an installed agent, interrupts it, and goes on to open a shell', async () => {
    const { fleet } = await gated();
    fleet.stage.set('claude', '#!/bin/sh\necho "agent at work on $LANDFALL_EFFORT"; exec sleep 600\n');
    await chmod(join(fleet.stage.path, 'claude'), 0o755);
    const PATH = [fleet.stage.path, authorEnvironment().PATH].join(delimiter);
    const desk = new Terminal(fleet.owner.with({ PATH, EDITOR: 'true' }), 'desk');

    await desk.shows(/Which effort[^]*Quit/);
    await desk.type(keys.enter).shows(/Start Claude Code[^]*Back/);
    await desk.type(keys.down + keys.down + keys.enter).shows(/agent at work on a/);
    await desk.type(keys.ctrlC).shows(/Open a shell[^]*Back/);
    await desk.type(keys.enter).shows(/A shell in[^]*[$#] $/);
    await journaled(fleet, { verb: 'desk shell', agent: 'owner', effort: 'a', state: 'running', boundary: false });
    await desk.type('exit\r').shows(/Back/);
    await desk.type(keys.up + keys.enter).shows(/Quit/);

    expect(await desk.type(keys.up + keys.enter).closed).toBe(0);
    await journaled(fleet, { verb: 'desk agent', detail: 'claude', exit_code: 130 });
    expect(await fleet.owner.run('desk')).toBeRefused('invalid_arguments', 'needs a terminal');
  });

  test('from the desk an owner reads what waits, rejects one change and grants another its variance', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [unwanted, wanted] = [await fleet.commit(editsRow('unwanted', 1)), await fleet.commit(editsRow('wanted', 9))];
    await unwanted.prove('--unmet', 'plan', '--why', 'Red \x1b]0;title\x07alert');
    await wanted.prove(...UNMET);
    for (const effort of [unwanted, wanted]) expect(await effort.accept()).toBeRefused('awaiting_variance');
    const desk = new Terminal(fleet.owner, 'desk');

    await desk.shows(/2 decisions[^]*unwanted +agent +needs your variance[^]*Quit/);
    await desk.type(keys.enter).shows(/Red alert[^]*Back/);
    await desk.type(keys.enter).shows(/\+Row 1, by unwanted[^]*Back/);
    await desk.type(keys.down + keys.down + keys.enter).shows(/Why is unwanted rejected/);
    await desk.type('Keep the plan\r').shows(/1 decision[^]*Quit/);
    await desk.type(keys.enter).shows(/Approve, although plan is unmet[^]*Back/);
    await desk.type(keys.down + keys.enter).shows(/Approved wanted[^]*Quit/);
    await desk.type(keys.ctrlC).closed;

    expect(desk.raw).not.toContain('\x1b]0;');
    expect(await unwanted.outcome()).toBeRefused('rejected', 'Keep the plan');
    await fleet.lands(wanted);
  });
});
