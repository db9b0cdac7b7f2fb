import { expect, test } from '@jest/globals';
import { adds, editsRow, inEveryMode, plan, PLAN_CHECKPOINT, watchingPlan, writes } from '../harness/story';

const API_CHECKPOINT = '[checkpoints.api]\npaths = ["api/**"]\nquestion = "Do old clients still work?"\n';

inEveryMode('questions about an author’s own change', {}, (world) => {
  const fleetOfTwoCheckpoints = () =>
    world.fleet({ ...watchingPlan, gate: (stage) => stage.job('test') + PLAN_CHECKPOINT + API_CHECKPOINT });
  const touchesBoth = adds('a', { 'PLAN.md': plan({ 3: 'Changed' }), 'api/v2': '' });

  test('serves every open question before any job, and proves once each has an answer', async () => {
    const fleet = await fleetOfTwoCheckpoints();
    const effort = await fleet.commit(touchesBoth);

    const stop = await effort.done();
    expect(stop).toMatchObject({ exit: 3, error: { code: 'awaiting_declaration' } });
    expect(stop.data.checkpoints).toMatchObject([
      {
        id: 'plan',
        question: 'Is the plan still true?',
        paths: ['PLAN.md'],
        diff: expect.stringContaining('+Changed'),
        same_subject: null,
      },
      { id: 'api', paths: ['api/v2'] },
    ]);
    expect(stop.next[0]?.command).toBe('landfall done --met plan --met api');

    expect((await effort.done('--met', 'plan')).data.checkpoints).toMatchObject([{ id: 'api', same_subject: true }]);
    expect(fleet.stage.runs()).toEqual([]);
    expect(await effort.done('--met', 'api')).toSucceed();
    expect(await effort.accept()).toMatchObject({ ok: true, data: { jobs_run: 0 } });
    expect(await fleet.cli.must('verify')).toMatchObject({
      conclusions: [{ checkpoint: 'plan', verdict: 'met', by: 'agent' }, { checkpoint: 'api' }],
    });
  });

  test('records nothing from a set of answers with one fault in it', async () => {
    const fleet = await fleetOfTwoCheckpoints();
    const effort = await fleet.commit(touchesBoth);
    await effort.done();

    expect(await effort.done('--met', 'plan', '--met', 'apy')).toBeRefused(
      'invalid_arguments',
      /no question apy.*plan, api/,
    );
    expect(await effort.done('--met', 'plan', '--unmet', 'api')).toBeRefused('invalid_arguments', '--why');
    expect(await effort.done('--met', 'plan', '--unmet', 'api', '--why', ' ')).toBeRefused(
      'invalid_arguments',
      '--why',
    );
    expect(await effort.done('--met', 'plan', '--unmet', 'plan', '--why', 'Both.')).toBeRefused(
      'invalid_arguments',
      'both',
    );

    expect((await effort.done()).data.checkpoints).toHaveLength(2);
  });

  test('takes an answer only to a subject that was served, and asks again when the file changes', async () => {
    const fleet = await world.fleet(watchingPlan);
    const effort = await fleet.commit(editsRow('a', 1));

    expect(await effort.done('--met', 'plan')).toBeRefused('awaiting_declaration', 'none was recorded');
    expect(await effort.done('--met', 'plan')).toSucceed();
    await effort.commit({ 'other.md': '' });
    expect(await effort.done()).toSucceed();
    await effort.commit({ 'PLAN.md': plan({ 1: 'Second thoughts' }) });

    const stop = await effort.done('--met', 'plan');
    expect(stop.data.checkpoints).toMatchObject([
      { same_subject: false, since: { last_verdict: 'met', diff: expect.stringContaining('+Second thoughts') } },
    ]);
  });

  test('gives one effort’s conclusion to no other', async () => {
    const fleet = await world.fleet(watchingPlan);
    await fleet.prove(editsRow('a', 1));

    expect(await (await fleet.commit(writes('twin', editsRow('a', 1).files))).done()).toBeRefused(
      'awaiting_declaration',
    );
  });

  test('takes checkpoints from the trunk, so a branch cannot drop one', async () => {
    const fleet = await world.fleet(watchingPlan);
    const config = fleet.config({ gate: (stage) => stage.job('test') });

    const effort = await fleet.commit(writes('a', { ...editsRow('a', 1).files, 'landfall.toml': config }));

    expect(await effort.done()).toBeRefused('awaiting_declaration');
  });

  test('keeps asking while the trunk’s configuration is broken', async () => {
    const fleet = await world.fleet(watchingPlan);
    await fleet.upstream.push({ 'landfall.toml': 'oops' });
    await fleet.cli.run('doctor');

    expect(await (await fleet.commit(editsRow('a', 1))).done()).toBeRefused('awaiting_declaration');
  });

  test('keeps a Proof when the trunk gains a checkpoint, and asks at the landing', async () => {
    const fleet = await world.fleet({ files: watchingPlan.files });
    const [effort] = await fleet.prove(editsRow('a', 1));
    await fleet.upstream.push({ 'landfall.toml': fleet.config(watchingPlan) });
    await fleet.cli.must('doctor');

    expect(await effort.done()).toSucceed();
    expect(await effort.accept()).toBeRefused('awaiting_judgment');
  });

  test('shows advice without stopping', async () => {
    const fleet = await world.fleet({
      ...watchingPlan,
      gate: (stage) => `${stage.job('test')}${PLAN_CHECKPOINT}mode = "advise"\n`,
    });
    const effort = await fleet.commit(editsRow('a', 1));

    expect((await effort.cli.print('done')).stdout).toContain('Is the plan still true?');
    expect(await effort.accept()).toMatchObject({ ok: true, data: { advice: [{ id: 'plan' }] } });
  });

  test('weighs a change too large for a message, and cuts its diff short', async () => {
    const fleet = await fleetOfTwoCheckpoints();
    const files = Object.fromEntries(
      Array.from({ length: 1500 }, (_, index) => [`api/${'long-name-'.repeat(9)}${index}`, 'line\n'.repeat(200)]),
    );

    const [question] = (await (await fleet.commit(writes('a', files))).done()).data.checkpoints ?? [];

    expect(question).toMatchObject({ id: 'api', path_count: 1500, diff: expect.stringContaining('cut short') });
  });

  test('asks before a stale tree on a new parent undoes others’ work, and names it', async () => {
    const fleet = await world.fleet();
    const stale = await fleet.commit(adds('a'));
    await fleet.land(adds('b', { 'README.md': 'Improved.\n' }));
    await fleet.land(adds('c'));
    await stale.git.run(['fetch', '--quiet']);
    await stale.git.run(['reset', '--soft', 'origin/main']);
    await stale.commit({});

    const [question] = (await stale.done()).data.checkpoints ?? [];

    expect(question).toMatchObject({
      id: 'undoes-landed-work',
      paths: ['README.md', 'b.txt', 'c.txt'],
      undoes: [{ effort: 'b' }, { effort: 'c' }],
    });
    expect(await stale.done('--met', 'undoes-landed-work')).toSucceed();
    expect(await stale.accept()).toSucceed();
  });

  test('lets an effort undo its own landing, and anyone’s once the built-in checkpoint is off', async () => {
    const fleet = await world.fleet();
    const [own, other] = [await fleet.land(adds('a')), await fleet.land(adds('b'))];
    const undo = async (effort: typeof own, path: string) => {
      await effort.cli.must('update');
      await effort.commit({ [path]: null });
      return effort.done();
    };

    expect(await undo(own, 'a.txt')).toSucceed();
    expect(await undo(other, 'a.txt')).toBeRefused('awaiting_declaration');
    await fleet.upstream.push({ 'landfall.toml': `${fleet.config()}[checkpoints.undoes-landed-work]\nmode = "off"\n` });
    expect(await undo(other, 'a.txt')).toSucceed();
  });
});
