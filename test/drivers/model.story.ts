import { afterAll, afterEach, expect, test } from '@jest/globals';
import type { WorkerRole } from '@landfall/contracts';
import { type Brief, Crew, mailer, pageOf, route, soundAnswer } from '../harness/analysis';
import { type Behaviour, type Heard, MODEL_KEY, ModelServer, TOKENS } from '../harness/models';
import { CheckedClient, dataOf, type Fleet, inEveryMode, until, type World } from '../harness/story';

const server = await new ModelServer().start();
afterAll(() => server.stop());
afterEach(() => expect(server.malformed).toEqual([]));

function configured(author: string, judge: string) {
  const models = Object.entries({ LANDFALL_MODEL: author, LANDFALL_JUDGE_MODEL: judge }).flatMap(([variable, name]) => [
    [variable, name] as const,
    [`${variable}_URL`, server.url] as const,
    [`${variable}_KEY`, MODEL_KEY] as const,
  ]);
  const tuning = { LANDFALL_MODEL_RETRY_MS: '1', LANDFALL_MODEL_CONTEXT_TOKENS: '24000', LANDFALL_LEASE_MS: '3000' };
  return { analysis: true, env: { ...Object.fromEntries(models), ...tuning } };
}

/** The job, from nothing but what the model was sent. */
function briefIn({ system, told: [opening = ''] }: Heard): Brief {
  const listed = (duty: string) => new RegExp(`^- ${duty} each of: (.*)`, 'm').exec(system)?.[1]?.split(', ') ?? [];
  const inputs = [...opening.matchAll(/<(input-\S+) name="(.*)">\n([^]*?)<\/\1>/g)];
  return {
    role: /^# Your task: (\S+)/.exec(system)?.[1] as WorkerRole,
    round: 1,
    instructions: system,
    checklist: { judge: listed('Give a verdict on'), cite: listed('Cite'), answer: [], keep: [] },
    inputs: inputs.map(([, , name = '', text = '']) => ({ name, text })),
  };
}

const calling = (name: string, input: unknown) => ({ calls: [{ name, input }] });
const answering = (heard: Heard) => calling('submit_answer', soundAnswer(briefIn(heard)));

async function begin(fleet: Fleet, options: object = {}): Promise<Crew> {
  const owner = new CheckedClient({ url: fleet.deployment.url, token: await fleet.token('owner', 'payer') });
  const input = { repository: fleet.repository, driver: 'model', ...options } as const;
  return new Crew(fleet.api, dataOf(await owner.call('analysis.start', input)).run);
}

const cancel = (fleet: Fleet, { run }: Crew) => fleet.admin.call('analysis.cancel', { run });

function publishesAReview(world: World, author: string, judge: string) {
  test(`${author} writes a review and ${judge} judges it, through every kind of stumble`, async () => {
    const fleet = await world.fleet(mailer);
    const reading = [
      { name: 'list_files', input: { path: '', deep: true } },
      { name: 'search_source', input: { pattern: 'attempt <', under: null } },
      { name: 'read_file', input: { path: 'src/mailer.ts', from: 4, lines: 1 } },
      { name: 'read_file', input: { path: '../../etc/passwd' } },
      { name: 'write_file', input: {} },
      { name: 'read_file', input: '{"path": ' },
    ];
    const [begun, limited] = [new Set<string>(), new Set<string>()];
    server.script();
    server.behave = async (heard): Promise<Behaviour> => {
      const { role, instructions } = briefIn(heard);
      if (!limited.has(instructions) && limited.add(instructions)) return { status: 429, message: 'Slow down' };
      if (role === 'analyst' && begun.add(instructions)) await until(() => begun.size === 3);
      const misplaced = { ...route('ARC-1'), citations: [{ path: 'src/mailer.ts', from: 1, to: 1, words: 'nowhere' }] };
      const invalid = role === 'analyst' ? { coverage: 'All.', records: [misplaced, misplaced] } : {};
      const script = [{ text: 'Reading.', calls: reading }, { text: 'Done.' }, calling('submit_answer', invalid)];
      return script[heard.replies] ?? answering(heard);
    };

    const { state, review, cost, jobs, loops } = await (await begin(fleet)).finish();
    expect(state).toBe('published');
    expect(cost).toMatchObject({ calls: 50, input_tokens: 40 * TOKENS.input, output_tokens: 40 * TOKENS.output });
    expect(jobs.map(({ driver, invalid_answers }) => [driver, invalid_answers])).toEqual(Array(10).fill(['model', 1]));
    expect(loops.map(({ corrections }) => corrections)).toEqual([0, 0, 0]);

    for (const heard of server.heard.filter(({ replies }) => replies === 3)) {
      const { role } = briefIn(heard);
      const model = role.endsWith('judge') ? judge : author;
      expect(model).toContain(heard.model);
      if (model.startsWith('anthropic:')) expect(heard.body).toMatchObject({ cache_control: { type: 'ephemeral' } });
      if (model.startsWith('openai:')) expect(heard.body).toMatchObject({ store: false });
      expect(heard.told.slice(1)).toEqual(
        [
          /^src\/mailer.ts \(8 lines\)$/m,
          /^src\/mailer.ts:4: +for \(let/,
          /^ +4\| +for \(let.*\n+\[There is more: call again with "from": 5\]$/,
          /^That was refused/,
          /Nothing was done/,
          /Nothing was done/,
          /Only a call of submit_answer/,
          role === 'analyst' ? /records.*0.*citations[^]*records.*1.*citations/ : /not accepted.*(\n- .*)+$/,
        ].map((pattern) => expect.stringMatching(pattern)),
      );
    }
    const overview = (await (await pageOf(fleet, `${review}/set/overview.json`)).json()) as object;
    expect(overview).toHaveProperty(
      'identity.authors',
      expect.arrayContaining([
        expect.objectContaining({ member: 'synthesis', driver: 'model', model: author }),
        expect.objectContaining({ member: 'record-verification', driver: 'model', model: judge }),
      ]),
    );
  });
}

const [CLAUDE, GPT, LOCAL] = ['anthropic:claude-sonnet-4-5', 'openai:gpt-5', 'openai-compatible:qwen3:32b'];

inEveryMode('the model driver', { only: 'cluster', ...configured(LOCAL, CLAUDE) }, (world) => {
  publishesAReview(world, LOCAL, CLAUDE);

  test('resumes after a crash, and repeats no accepted job', async () => {
    server.script();
    server.behave = (heard) => (briefIn(heard).role === 'reconciler' ? 'silence' : answering(heard));
    const crew = await begin(await world.fleet(mailer));
    await until(() => server.heard.length === 5);
    await world.deployment.kill('analysis');
    server.behave = answering;
    await world.deployment.restart();
    expect(await crew.finish()).toMatchObject({ state: 'published' });
    expect(server.heard).toHaveLength(11);
  });
});

inEveryMode('the model driver', { only: 'embedded', ...configured(CLAUDE, GPT) }, (world) => {
  publishesAReview(world, CLAUDE, GPT);

  async function troubleWith(fleet: Fleet, ...script: Behaviour[]) {
    server.script(...script);
    const crew = await begin(fleet);
    const trouble = await until(async () => /last try failed: (.*)/.exec((await crew.status()).waits_for.join())?.[1]);
    expect((await crew.status()).jobs).toMatchObject([{ invalid_answers: 0 }]);
    await cancel(fleet, crew);
    return trouble;
  }

  test("shows a provider's refusal in status, without the key", async () => {
    const refusal = { status: 403, message: `${MODEL_KEY} may not\0 use this model` };
    expect(await troubleWith(await world.fleet(mailer), refusal)).toBe(
      `${CLAUDE} answered HTTP 403: [key] may not  use this model`,
    );
    expect(world.deployment.log()).not.toContain(MODEL_KEY);
  });

  test('closes reading when the window is full, and gives up on a model that will not answer', async () => {
    const fleet = await world.fleet({ files: { 'long.txt': 'a line of a long file\n'.repeat(800) } });
    const read = { name: 'read_file', input: { path: 'long.txt' } };
    expect(await troubleWith(fleet, { calls: [read, read] }, { text: 'Hm.' })).toContain('gave no answer');
    expect(server.heard[1]?.told.slice(1)).toEqual([
      expect.stringContaining('800| a line'),
      expect.stringMatching(/^There is no room/),
    ]);
  });

  test('stops reading after sixty steps', async () => {
    expect(await troubleWith(await world.fleet(mailer), calling('list_files', {}))).toContain(
      'no answer in 64 replies',
    );
  });

  test("calls no more once the run's cap is passed", async () => {
    server.script(calling('list_files', {}));
    const crew = await begin(await world.fleet(mailer), { max_tokens: 2.5 * TOKENS.input });
    expect(await crew.finish()).toMatchObject({ stop: { reason: 'limit_exceeded' }, cost: { calls: 3 } });
    expect(server.heard).toHaveLength(3);
  });

  test('hangs up on the provider when the run is cancelled', async () => {
    const fleet = await world.fleet(mailer);
    server.script('silence');
    const crew = await begin(fleet);
    await until(() => server.waiting === 1);
    await cancel(fleet, crew);
    await until(() => server.waiting === 0);
    expect(server.heard).toHaveLength(1);
  });
});
