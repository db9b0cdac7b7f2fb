import { Readable } from 'node:stream';
import { expect, test } from '@jest/globals';
import {
  adds,
  clashesWith,
  editsRow,
  type Fleet,
  inEveryMode,
  plan,
  PLAN_CHECKPOINT,
  receiptIn,
  watchingPlan,
  writes,
} from '../harness/story';

inEveryMode('a question about the combined tree', {}, (world) => {
  const answersIn = (fleet: Fleet) =>
    world.query('SELECT FROM landing.answers WHERE repository = $1', [fleet.repository]);

  test('stops the second of two edits to one file, and lands it on its answer with one gate', async () => {
    const fleet = await world.fleet(watchingPlan);

    const { effort, stop, receipt } = await fleet.stopAtPlan();

    expect(stop).toMatchObject({
      exit: 3,
      error: { code: 'awaiting_judgment', message: 'The combined tree raises 1 question.' },
    });
    expect(stop.data.integration_judgment).toMatchObject({
      kind: 'declaration',
      checkpoints: [
        {
          id: 'plan',
          question: 'Is the plan still true?',
          paths: ['PLAN.md'],
          diff: expect.stringContaining('+Row 9, by second'),
          same_subject: false,
          since: {
            last_verdict: 'met',
            diff: expect.stringContaining('+Row 1, by first'),
            landings: [{ effort: 'first' }],
          },
        },
      ],
    });
    expect(stop.next[0]).toEqual({
      command: `landfall accept --met plan --composition ${receipt}`,
      why: 'if it holds',
    });
    expect(fleet.stage.runs()).toEqual([]);

    const landed = await effort.answer(receipt);

    expect(landed).toMatchObject({ ok: true, data: { jobs_run: 1, submitted: await effort.head() } });
    expect(fleet.stage.runs()).toEqual([{ job: 'test', holds: ['first', 'second'] }]);
    expect(await effort.answer(receipt)).toEqual(landed);
    expect(await fleet.objects('compositions')).toEqual([]);
  });

  test('holds nobody up at a first stop', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [unrelated] = await fleet.prove(adds('third'));
    const { effort } = await fleet.stopAtPlan();

    expect(await unrelated.accept()).toSucceed();

    expect((await fleet.line()).rows).toMatchObject([{ effort: effort.name, state: 'awaiting_judgment', place: null }]);
  });

  test('carries a conclusion to any composition in which its subject is the same', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [effort] = await fleet.prove(editsRow('a', 1));
    await fleet.land(adds('unrelated'));

    expect(await effort.accept()).toSucceed();
    expect(await answersIn(fleet)).toHaveLength(1);
  });

  test('shows one record in the line, the fleet and status, and the receipt only beside its question', async () => {
    const fleet = await world.fleet(watchingPlan);
    const { effort, receipt } = await fleet.stopAtPlan();

    const views = await Promise.all([
      fleet.cli.run('line'),
      fleet.cli.run('status', '--all'),
      effort.cli.run('status'),
    ]);

    const copy = { state: 'awaiting_judgment', kind: 'declaration', checkpoints: ['plan'] };
    expect(views).toMatchObject([
      { data: { rows: [{ copy, waits_on: expect.stringMatching(/judgment of plan.*landfall accept/) }] } },
      {
        data: {
          efforts: expect.arrayContaining([
            expect.objectContaining({
              route: 'accept',
              submission: expect.objectContaining({ copy: expect.objectContaining(copy) }),
            }),
          ]),
        },
      },
      { data: { route: 'accept', submission: { copy } } },
    ]);
    expect(JSON.stringify(views) + world.deployment.log()).not.toContain(receipt);
    expect((await effort.accept()).data.integration_judgment).toMatchObject({
      composition: receipt,
      checkpoints: [{ same_subject: true }],
    });
    expect(await fleet.objects('compositions')).toHaveLength(1);
  });

  test('lets the judge read the composition, which is no effort and cannot be written', async () => {
    const fleet = await world.fleet(watchingPlan);
    const { effort, receipt } = await fleet.stopAtPlan();
    const show = (...flags: string[]) => effort.cli.print('show', '--composition', receipt, ...flags);

    expect((await show('--file', 'PLAN.md')).stdout).toBe(plan({ 1: 'Row 1, by first', 9: 'Row 9, by second' }));
    expect((await show()).stdout).toMatch(/\+Row 9, by second[^]*second\.txt/);
    expect((await show('--file', 'missing')).exit).toBe(1);
    expect(await effort.cli.run('show', '--composition', 'other')).toBeRefused('composition_stale');
    const [key = ''] = await fleet.objects('compositions');
    expect(await fleet.api.upload(key, Readable.from('x'))).toBeRefused('forbidden');
  });

  test('refuses a bad answer, records nothing, and says what to run', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [other] = await fleet.prove(editsRow('other', 20));
    const { effort, receipt } = await fleet.stopAtPlan();
    const foreign = receiptIn(await other.accept());
    const before = await answersIn(fleet);

    const refusals = [
      await effort.accept('--met', 'plan'),
      await effort.answer('0123456789abcdef0123'),
      await effort.answer(foreign),
      await effort.answer(receipt, '--met', 'plan', '--met', 'unknown'),
      await effort.answer(receipt, '--unmet', 'plan'),
      await effort.answer(receipt, '--confirmed', '--variance', 'plan'),
      await fleet.owner.in(effort.path).run('accept', '--confirmed', '--variance', 'plan', '--composition', receipt),
    ];

    expect(refusals.map(({ error }) => error?.code)).toEqual([
      ...['receipt_required', 'composition_stale', 'composition_stale'],
      ...['invalid_arguments', 'invalid_arguments', 'forbidden', 'invalid_arguments'],
    ]);
    expect(refusals.map(({ next }) => next[0]?.command)).toEqual(refusals.map(() => 'landfall accept'));
    expect(JSON.stringify(refusals)).not.toContain(receipt);
    expect(await answersIn(fleet)).toEqual(before);
    expect(await effort.answer(receipt)).toSucceed();
  });

  test('serves the rest after a partial answer, under the same receipt, whatever the checkout holds by then', async () => {
    const second = PLAN_CHECKPOINT.replace('.plan', '.dates');
    const fleet = await world.fleet({ ...watchingPlan, gate: (stage) => stage.job('test') + PLAN_CHECKPOINT + second });
    const { effort, receipt } = await fleet.stopAtPlan();
    await effort.commit({ 'later.txt': '' });
    await effort.write({ 'dirty.txt': '' });

    expect((await effort.answer(receipt)).data.integration_judgment).toMatchObject({
      composition: receipt,
      checkpoints: [{ id: 'dates' }],
    });
    expect(fleet.stage.runs()).toEqual([]);
    expect(await effort.answer(receipt, '--met', 'dates')).toSucceed();
    expect(await fleet.upstream.files()).not.toContain('later.txt');
  });

  test('keeps a composition current while the work that it was composed on lands', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [first, second] = await fleet.prove(editsRow('first', 1), editsRow('second', 9));
    await fleet.land(adds('z'));
    fleet.stage.hold();
    await fleet.submit(first);
    const stop = await second.accept();
    expect(stop.data.integration_judgment?.checkpoints[0]?.since?.landings).toMatchObject([{ effort: 'first' }]);

    fleet.stage.release();
    await fleet.lands(first);

    expect(await second.answer(receiptIn(stop))).toSucceed();
  });

  test('gates an answered composition by itself, even when later work is green on top of it', async () => {
    const mended = '[ -e second.txt -a -e first.txt -a ! -e mend.txt ] && exit 1; true';
    const fleet = await world.fleet({
      ...watchingPlan,
      gate: (stage) =>
        stage.job('test', `case "$(ls)" in *mend*) ;; *) sh "$STAGE/prologue" own ;; esac; ${mended}`) +
        PLAN_CHECKPOINT,
    });
    const [later] = await fleet.prove(adds('mend'));
    const { effort, receipt } = await fleet.stopAtPlan();
    fleet.stage.hold('own');
    await effort.answer(receipt, '--met', 'plan', '--wait', '0s');
    await fleet.stage.begins('second');
    await fleet.submit(later);
    await fleet.stage.begins('mend', 'second');

    fleet.stage.release('own');

    expect(await effort.outcome()).toBeRefused('gate_failed');
    expect(await later.outcome()).toSucceed();
    expect(await fleet.upstream.landed()).toEqual(['first', 'mend']);
  });

  test('repairs nothing through a continuation: a red gate returns to the author, and the copy goes', async () => {
    const fleet = await world.fleet(watchingPlan);
    const [effort] = await fleet.prove(writes('a', { ...clashesWith('a', 'b').files, ...editsRow('a', 9).files }));
    await fleet.land(editsRow('b', 1));

    const returned = await effort.answer(receiptIn(await effort.accept()));

    expect(returned).toBeRefused('gate_failed');
    expect(await effort.route()).toBe('update');
    expect(await fleet.objects('compositions')).toEqual([]);
  });

  test('asks about a generated file as it is after regeneration', async () => {
    const generated = '[generated.plan]\npaths = ["PLAN.md"]\nrun = "ls *.txt > PLAN.md"\n';
    const fleet = await world.fleet({
      ...watchingPlan,
      gate: (stage) => stage.job('test') + PLAN_CHECKPOINT + generated,
    });
    const [effort] = await fleet.prove(adds('a', { 'PLAN.md': 'a.txt\n' }));
    await fleet.land(adds('b', { 'PLAN.md': 'b.txt\n' }));

    const stop = await effort.accept();

    expect(stop.data.integration_judgment?.checkpoints[0]?.diff).toContain('+a.txt\n b.txt');
    expect(await effort.answer(receiptIn(stop))).toSucceed();
  });
});
