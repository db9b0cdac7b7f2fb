import { expect, test } from '@jest/globals';
import { adds, clashesWith, editsRow, inEveryMode, plan, until, writes } from '../harness/story';

const edits = (name: string, text: string) => adds(name, { 'README.md': text });

inEveryMode('landing', {}, (world) => {
  test('lands a submission on its own Proof when the trunk has not moved', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(adds('a'));
    const [trunk, submitted] = [await fleet.upstream.head(), await effort.head()];

    const landed = await effort.accept('--message', 'Add a');

    expect(landed).toMatchObject({
      ok: true,
      data: { commit: await fleet.upstream.head(), jobs_run: 0, jobs_reused: 1 },
    });
    expect(fleet.stage.runs()).toEqual([]);
    expect(await fleet.upstream.git.run(['log', '-1', '--format=%P %s'])).toBe(`${trunk} ${submitted} Add a`);
  });

  test('gates the combined tree when it has, and leaves the author’s checkout alone', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(adds('a'));
    await fleet.land(adds('b'));
    const head = await effort.head();

    expect(await effort.accept()).toMatchObject({ ok: true, data: { jobs_run: 1, jobs_reused: 0 } });

    expect(fleet.stage.runs()).toEqual([{ job: 'test', holds: ['a', 'b'] }]);
    expect(await effort.head()).toBe(head);
    expect(await effort.git.run(['status', '--porcelain'])).toBe('');
    expect(await effort.route()).toBe('none');
  });

  test('keeps the effort open for more work, and answers a repeat with the same landing', async () => {
    const fleet = await world.fleet();
    const effort = await fleet.land(adds('a'));
    expect(await effort.accept()).toMatchObject({ ok: true, data: { commit: await fleet.upstream.head() } });

    await effort.commit({ 'a.txt': 'more' });
    await effort.cli.must('done');

    expect(await effort.accept()).toSucceed();
    expect(await fleet.upstream.landed()).toEqual(['a', 'a']);
    expect(await fleet.upstream.read('a.txt')).toBe('more');
  });

  test('makes no commit for a submission that would change nothing', async () => {
    const fleet = await world.fleet();
    const [twin] = await fleet.prove(writes('twin', adds('a').files));
    await fleet.land(adds('a'));
    const trunk = await fleet.upstream.head();

    expect(await twin.accept()).toMatchObject({ ok: true, data: { commit: null } });
    expect(await fleet.upstream.head()).toBe(trunk);
  });

  test('returns a conflict with its paths before any job runs, and lands it after an update', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(edits('a', 'Ours.\n'));
    await fleet.land(edits('b', 'Theirs.\n'));

    const returned = await effort.accept();

    expect(returned).toBeRefused('conflict', 'README.md');
    expect(returned.data).toMatchObject({ paths: ['README.md'], clashes_with: { effort: 'b' } });
    expect(returned.next[0]?.command).toBe('landfall update');
    expect(fleet.stage.runs()).toEqual([]);
    expect(await effort.route()).toBe('update');

    expect(await effort.cli.run('update')).toBeRefused('conflict');
    await effort.commit({ 'README.md': 'Both.\n' });
    await effort.cli.must('done');
    expect(await effort.accept()).toMatchObject({ ok: true, data: { jobs_run: 0 } });
  });

  test('names the landing that a conflict is with, and not just the last to touch the file', async () => {
    const fleet = await world.fleet({ files: { 'PLAN.md': plan() } });
    const [effort] = await fleet.prove(editsRow('a', 1));
    await fleet.land(editsRow('rival', 1));
    await fleet.land(editsRow('bystander', 20));

    expect((await effort.accept()).data.clashes_with?.effort).toBe('rival');
  });

  test('loses no file when both sides move files between folders', async () => {
    const [hello, globe] = ['hello\n'.repeat(20), 'world\n'.repeat(20)];
    const fleet = await world.fleet({ files: { 'tools/hello': hello, world: globe } });
    const [effort] = await fleet.prove(writes('a', { 'tools/hello': null, hello, world: `${globe}edited\n` }));
    await fleet.land(writes('b', { world: null, 'tools/world': globe }));

    expect(await effort.accept()).toSucceed();
    expect(await fleet.upstream.read('tools/world')).toContain('edited');
  });

  test('holds a conflict with unlanded work until that work’s fate is known', async () => {
    const fleet = await world.fleet();
    const [first, second, third] = await fleet.prove(edits('a', 'A.\n'), edits('b', 'B.\n'), edits('c', 'C.\n'));
    await fleet.land(adds('z'));
    fleet.stage.hold();
    await fleet.submit(first, second, third);
    await fleet.waitsOn(second, /fate of a.*README\.md/);

    await first.cli.must('withdraw');
    await fleet.waitsOn(third, /fate of b/);
    fleet.stage.release();

    expect(await second.outcome()).toSucceed();
    expect(await third.outcome()).toBeRefused('conflict');
    expect(await first.outcome()).toBeRefused('cancelled');
  });

  test('returns a red combined gate with its output', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(clashesWith('a', 'b'));
    await fleet.land(adds('b'));

    const returned = await effort.accept();

    expect(returned).toBeRefused('gate_failed');
    expect(returned.data).toMatchObject({
      failure: { output: 'a.forbids is broken\n' },
      clashes_with: { effort: 'b' },
    });
    expect(returned.next.map(({ command }) => command)).toContain('landfall update');
    expect(await fleet.upstream.landed()).toEqual(['b']);
  });

  test('returns a setup that fails only on the combined tree', async () => {
    const setup = '[setup]\nrun = "! test -e a.txt -a -e b.txt"\ninputs = ["*.txt"]\n';
    const fleet = await world.fleet({ gate: (stage) => setup + stage.job('test') });
    const [effort] = await fleet.prove(adds('a'));
    await fleet.land(adds('b'));

    expect(await effort.accept()).toBeRefused('setup_failed');
  });

  test('tells a caller who stopped waiting how the landing ended, rather than submitting again', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(clashesWith('a', 'b'));
    await fleet.land(adds('b'));
    expect(await effort.submit()).toBeRefused('pending');
    await until(async () => (await fleet.line()).rows.length === 0);

    expect(await effort.submit()).toBeRefused('gate_failed');
  });

  test('replaces a submission with its effort’s next one', async () => {
    const fleet = await world.fleet();
    const [effort] = await fleet.prove(adds('a', { 'first.txt': '' }));
    await fleet.land(adds('z'));
    fleet.stage.hold('first');
    const replaced = effort.accept();
    await fleet.stage.begins('first');

    await effort.commit({ 'first.txt': null });
    await effort.cli.must('done');

    expect(await effort.accept()).toSucceed();
    expect(await replaced).toBeRefused('cancelled', 'replaced');
    expect(await fleet.upstream.files()).not.toContain('first.txt');
  });

  test('works on a trunk with a slash in its name, and with odd paths', async () => {
    const fleet = await world.fleet({ trunk: 'release/2.x' });
    const [effort] = await fleet.prove(adds('a', { 'dossier d’été/"x y"\n.md': '' }));
    await fleet.land(adds('b'));

    expect(await effort.accept()).toSucceed();
    expect(await fleet.upstream.files()).toContain('dossier d’été/"x y"\n.md');
  });
});
