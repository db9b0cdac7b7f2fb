import { expect, test } from '@jest/globals';
import { type Envelope, type LandingStatement, NOTES_REF } from '@landfall/contracts';
import {
  adds,
  editsRow,
  type Fleet,
  inEveryMode,
  PLAN_CHECKPOINT,
  receiptIn,
  UNMET,
  watchingPlan,
} from '../harness/story';

const VARIANCE = ['--confirmed', '--variance', 'plan'];

async function provenUnmet(fleet: Fleet) {
  const effort = await fleet.commit(editsRow('a', 30));
  await effort.prove(...UNMET);
  fleet.stage.forget();
  return effort;
}

inEveryMode('variances', {}, (world) => {
  test('gates an unmet composition, keeps it for an owner, and lands it on their word with no further job', async () => {
    const fleet = await world.fleet(watchingPlan);
    const { effort, receipt } = await fleet.stopAtPlan();
    const owner = fleet.owner.in(effort.path);

    const stop = await effort.answer(receipt, ...UNMET);

    expect(stop).toMatchObject({ exit: 3, error: { code: 'awaiting_variance' } });
    expect(stop.data.integration_judgment).toMatchObject({
      kind: 'variance',
      checkpoints: [{ id: 'plan', why: 'Row 9 is out of date.' }],
    });
    expect(stop.next[0]?.command).toBe(`landfall accept --confirmed --variance plan --composition ${receipt}`);
    expect(await effort.answer(receipt, ...VARIANCE)).toBeRefused('forbidden');
    expect(await effort.answer(receipt, '--met', 'plan')).toBeRefused('invalid_arguments');
    expect(await owner.run('accept', ...VARIANCE)).toBeRefused('awaiting_variance');

    expect(await owner.run('accept', ...VARIANCE, '--composition', receipt)).toSucceed();

    expect(fleet.stage.runs()).toHaveLength(1);
    expect(await fleet.cli.must('verify')).toMatchObject({
      conclusions: [{ verdict: 'unmet', why: 'Row 9 is out of date.' }],
      variances: [{ checkpoint: 'plan', by: 'owner', composition: receipt }],
    });
  });

  test('puts a carried unmet conclusion in the inbox, and lands it on `approve` without its author', async () => {
    const fleet = await world.fleet(watchingPlan);
    const effort = await provenUnmet(fleet);
    await fleet.land(adds('unrelated'));
    const receipt = receiptIn(await effort.accept());

    const inbox = await fleet.owner.run('inbox');
    expect(inbox.data).toMatchObject({
      decisions: [{ effort: 'a', kind: 'variance', composition: receipt, checkpoints: [{ id: 'plan' }] }],
    });
    expect(await fleet.approve(effort)).toBeRefused('awaiting_variance');

    expect(await fleet.owner.run(...(inbox.next[0]?.command.split(' ').slice(1) ?? []))).toSucceed();
    await fleet.lands(effort);
  });

  test('needs the variance to name exactly what is unmet', async () => {
    const more = ['dates', 'costs'].map((id) => PLAN_CHECKPOINT.replace('.plan', `.${id}`)).join('');
    const fleet = await world.fleet({ ...watchingPlan, gate: (stage) => stage.job('test') + PLAN_CHECKPOINT + more });
    const { effort, receipt } = await fleet.stopAtPlan();
    await effort.answer(receipt, '--met', 'costs', ...UNMET, '--unmet', 'dates', '--why', 'They slipped.');
    const confirm = (...ids: string[]) =>
      fleet.owner
        .in(effort.path)
        .run('accept', '--confirmed', ...ids.flatMap((id) => ['--variance', id]), '--composition', receipt);

    expect(await confirm('plan')).toBeRefused('invalid_arguments', 'plan, dates');
    expect(await confirm('plan', 'dates', 'costs')).toBeRefused('invalid_arguments');
    expect(await confirm()).toBeRefused('awaiting_variance');
    expect(await confirm('dates', 'plan')).toSucceed();
  });

  test('asks about a direct landing on the author’s own conclusions, with no receipt', async () => {
    const fleet = await world.fleet(watchingPlan);
    const effort = await provenUnmet(fleet);
    const owner = fleet.owner.in(effort.path);

    const stop = await effort.accept();

    expect(stop).toMatchObject({ error: { code: 'awaiting_variance' }, data: { checkpoints: [{ id: 'plan' }] } });
    expect(stop.next[0]?.command).toBe('landfall accept --confirmed --variance plan');
    expect(await fleet.objects('compositions')).toEqual([]);
    expect(await owner.run('accept', '--confirmed', '--variance', 'other')).toBeRefused('invalid_arguments');
    expect(await owner.run('accept', ...VARIANCE)).toMatchObject({ ok: true, data: { jobs_run: 0 } });
  });

  test('decides a direct landing on what is unmet now, and not on all that the Proof once held', async () => {
    const notes = PLAN_CHECKPOINT.replace('.plan', '.notes').replace('PLAN.md', 'NOTES.md');
    const fleet = await world.fleet({ ...watchingPlan, gate: (stage) => stage.job('test') + PLAN_CHECKPOINT + notes });
    const [below] = await fleet.prove(adds('below', { 'NOTES.md': '' }));
    const above = await fleet.commit(editsRow('above', 1), 'below');
    await above.prove(...UNMET, '--unmet', 'notes', '--why', 'Not mine.');
    await below.cli.must('accept');

    expect((await above.accept()).next[0]?.command).toBe('landfall accept --confirmed --variance plan');
    expect(await fleet.owner.in(above.path).run('accept', ...VARIANCE)).toSucceed();
  });

  test('signs the Proof that stands at the landing, if a conclusion was changed after submission', async () => {
    const fleet = await world.fleet(watchingPlan);
    const effort = await provenUnmet(fleet);
    await effort.accept();

    expect(await effort.done('--met', 'plan', ...UNMET)).toBeRefused('invalid_arguments', 'both');
    await effort.cli.must('done', '--met', 'plan');
    await effort.cli.must('accept');

    await fleet.cli.must('verify');
    const payloadOf = ({ payload }: Envelope) => Buffer.from(payload, 'base64').toString();
    const note = JSON.parse(await fleet.upstream.git.run(['notes', '--ref', NOTES_REF, 'show', 'main'])) as Envelope;
    expect(payloadOf((JSON.parse(payloadOf(note)) as LandingStatement).proof)).toContain('"verdict":"met"');
  });

  test('discards a retained composition that a direct landing supersedes', async () => {
    const fleet = await world.fleet(watchingPlan);
    const { effort } = await fleet.stopAtPlan();
    await effort.cli.must('update');
    await effort.prove(...UNMET);

    expect(await fleet.owner.in(effort.path).run('accept', ...VARIANCE)).toSucceed();
    expect(await fleet.objects('compositions')).toEqual([]);
  });

  test('never carries a variance: not to a composition, and not to later work', async () => {
    const fleet = await world.fleet(watchingPlan);
    const effort = await provenUnmet(fleet);
    const owner = fleet.owner.in(effort.path);
    await effort.accept();
    await fleet.land(adds('unrelated'));

    const receipt = receiptIn(await owner.run('accept', ...VARIANCE));
    await effort.commit({ 'more.txt': '' });
    await effort.cli.must('done');
    fleet.stage.hold('more');
    await effort.submit();

    expect(await owner.run('accept', ...VARIANCE, '--composition', receipt)).toBeRefused('composition_stale');
    fleet.stage.release('more');
    expect(await effort.outcome()).toBeRefused('awaiting_variance');
  });

  test('withdraws a Proof whose conclusion its author has changed, and makes a new one with no job', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [effort] = await fleet.prove(editsRow('a', 1));

    expect(await effort.done(...UNMET)).toMatchObject({ ok: true, data: { jobs_run: 0 } });

    expect(await effort.accept()).toBeRefused('awaiting_variance');
    expect(await fleet.owner.in(effort.path).run('accept', ...VARIANCE)).toSucceed();
  });

  test('lets an agent relay an owner’s consent only where the trunk allows it, and says so in the note', async () => {
    const fleet = await world.fleet({ ...watchingPlan, acceptance: 'agents_relay_consent = true' });
    const effort = await provenUnmet(fleet);

    expect(await effort.accept('--variance', 'plan')).toBeRefused('invalid_arguments', '--confirmed');
    expect(await effort.accept(...VARIANCE)).toSucceed();

    const relayed = { by: 'agent', relayed: true };
    expect(await fleet.cli.must('verify')).toMatchObject({
      authority: { kind: 'confirmed', ...relayed },
      variances: [relayed],
    });
  });
});
