import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { modelSettings } from '@landfall/analysis';
import { replyTo } from '@landfall/analysis/retries';
import { jsonSchema, type ToolSet } from 'ai';
import { type Behaviour, MODEL_KEY, ModelServer, TOKENS } from '../harness/models';

// One for each test, because a request that has timed out may still arrive.
let server: ModelServer;
beforeEach(async () => void (server = await new ModelServer().start()));
afterEach(async () => {
  await server.stop();
  expect(server.malformed).toEqual([]);
});

const tools = { look: { inputSchema: jsonSchema({ type: 'object' }), strict: false } } as ToolSet;
const looks = { text: 'Two files.', calls: ['a', 'é'].map((path) => ({ name: 'look', input: { path } })) };

describe.each(['anthropic:claude-sonnet-4-5', 'openai:gpt-5', 'openai-compatible:qwen3:32b'])('%s', (name) => {
  async function ask(behaviours: Behaviour[], env: NodeJS.ProcessEnv = {}, callsPaidFor = Infinity) {
    server.script(...behaviours);
    const settings = modelSettings({
      LANDFALL_MODEL: name,
      LANDFALL_MODEL_URL: server.url,
      LANDFALL_MODEL_KEY: MODEL_KEY,
      LANDFALL_MODEL_RETRY_MS: '1',
      ...env,
    })!;
    const spent: object[] = [];
    const calledOff = new AbortController();
    const question = { system: 'Review.', messages: [{ role: 'user' as const, content: 'Begin.' }], tools };
    const reply = await replyTo(question, settings.author, settings, {
      signal: calledOff.signal,
      spend: (_model, tokens) => Promise.resolve(void (spent.push(tokens) >= callsPaidFor && calledOff.abort())),
    });
    return { reply, spent };
  }
  const theCalls = { calls: looks.calls.map(({ input }) => ({ toolName: 'look', input })) };

  test('a reply brings its tool calls, and its cost with what came from the cache', async () => {
    const { reply, spent } = await ask([looks]);
    expect(reply).toMatchObject(theCalls);
    expect(spent).toEqual([{ input: TOKENS.input, output: TOKENS.output }]);
    expect(server.heard).toMatchObject([{ model: name.replace(/^.*?:/, ''), system: 'Review.', told: ['Begin.'] }]);
  });

  test.each<[string, Behaviour]>([
    ['a rate limit', { status: 429, message: 'Slow down' }],
    ['an overload', { status: 529, message: 'Overloaded' }],
    ['a fault of the server', { status: 500, message: 'Oops' }],
    ['an overload in mid-reply', { ...looks, midway: 'overloaded' }],
    ['a dropped connection', { ...looks, midway: 'drops' }],
    ['a stream that ends early', { ...looks, midway: 'ends' }],
  ])('%s is retried with the same request', async (_what, mishap) => {
    const { reply, spent } = await ask([mishap, looks]);
    expect(reply).toMatchObject(theCalls);
    expect(spent).toHaveLength(2);
    expect(server.heard[1]?.body).toEqual(server.heard[0]?.body);
  });

  test('silence before a reply, or within one, is retried and then named', async () => {
    const { reply, spent } = await ask([{ ...looks, midway: 'stalls' }, 'silence'], {
      LANDFALL_MODEL_TIMEOUT_MS: '50',
    });
    expect(reply).toEqual({ failure: `${name} timed out after 50 ms of silence (the last of 5 tries)` });
    expect(spent).toHaveLength(5);
  });

  test('a reply that is cut off is paid for, thrown away, and asked for again in fewer words', async () => {
    const cutOff: Behaviour = { calls: [{ name: 'look', input: '{"path": "sr' }], stop: 'length' };
    const { reply, spent } = await ask([cutOff, looks]);
    expect(reply).toMatchObject(theCalls);
    expect(spent[0]).toEqual({ input: TOKENS.input, output: TOKENS.output });
    expect(server.heard[1]).toMatchObject({ replies: 0, told: ['Begin.', expect.stringContaining('shorter')] });
    expect((await ask([cutOff])).reply).toEqual({ failure: expect.stringMatching(/cut off.*last of 3 tries/) });
  });

  test('retry-after sets the pause, and too long a one gives the job back', async () => {
    const limited = (seconds: string) => ({ status: 429, message: 'Slow down', headers: { 'retry-after': seconds } });
    const began = Date.now();
    expect((await ask([limited('0.3'), looks])).reply).toMatchObject(theCalls);
    expect(Date.now() - began).toBeGreaterThanOrEqual(290);
    const { reply, spent } = await ask([limited('3600'), looks]);
    expect(reply).toEqual({ failure: `${name} answered HTTP 429: Slow down (it asks for 3600 s of rest)` });
    expect(spent).toHaveLength(1);
  });

  test.each<[Behaviour, string]>([
    [{ status: 404, message: 'No such model' }, 'answered HTTP 404: No such model'],
    [{ status: 400, message: `Bad: ${MODEL_KEY}` }, 'answered HTTP 400: Bad: [key]'],
    [{ status: 429, message: 'insufficient_quota' }, 'answered HTTP 429: insufficient_quota'],
    [{ status: 307, message: 'Moved', headers: { location: '/elsewhere' } }, 'answered HTTP 307: Moved'],
    [{ stop: 'refusal' }, 'declined to answer'],
  ])('%j is not retried', async (mishap, cause) => {
    const { reply, spent } = await ask([mishap, looks]);
    expect(reply).toEqual({ failure: `${name} ${cause}` });
    expect(spent).toHaveLength(1);
  });

  if (name.startsWith('openai-compatible')) {
    test('a server that counts no tokens is charged an estimate', async () => {
      const { reply, spent } = await ask([{ text: 'word '.repeat(600), loose: true }]);
      expect(reply).toMatchObject({ calls: [] });
      expect(spent).toEqual([{ input: expect.closeTo(60, -2), output: expect.closeTo(1000, -2) }]);
    });
  }

  test('no part of a refused key is repeated', async () => {
    const { reply } = await ask([looks], { LANDFALL_MODEL_KEY: 'sk-wrong-key' });
    expect(reply).toEqual({ failure: `${name} refused its key (HTTP 401)` });
  });

  test('nothing more is asked once the payer calls it off', async () => {
    expect((await ask([{ status: 500, message: 'Oops' }], {}, 2)).reply).toEqual({});
    expect(server.heard).toHaveLength(2);
  });
});
