import { expect, test } from '@jest/globals';
import { Mcp } from '../harness/fleet/mcp';
import {
  ApiAgent,
  type Effort,
  editsRow,
  type Fleet,
  inEveryMode,
  NatsAgent,
  type Reply,
  watchingPlan,
} from '../harness/story';

interface Said {
  met?: string[];
  composition?: string;
}

type Answered = Pick<Reply, 'ok' | 'verb' | 'error' | 'next'> & { data: object };

interface Way {
  say(verb: 'done' | 'accept', effort: Effort, said?: Said): Promise<Answered>;
  close?(): Promise<void>;
}

const flagsOf = ({ met = [], composition }: Said = {}) => [
  ...met.flatMap((id) => ['--met', id]),
  ...(composition ? ['--composition', composition] : []),
];

const ways: Record<string, (fleet: Fleet) => Way | Promise<Way>> = {
  CLI: () => ({ say: (verb, effort, said) => effort.cli.run(verb, ...flagsOf(said)) }),
  HTTP: ({ agent }) => ({ say: (verb, effort, said) => agent[verb](effort, said) }),
  async NATS({ deployment, repository, api }) {
    const nats = await NatsAgent.connect(deployment, api.login.token);
    const agent = new ApiAgent(repository, api, { call: (name, input) => nats.call(name, input) });
    return { say: (verb, effort, said) => agent[verb](effort, said), close: () => nats.connection.close() };
  },
  async MCP({ cli }) {
    const mcp = await Mcp.beside(cli);
    return { say: (verb, { path }, said) => mcp.call(verb, { checkout: path, ...said }), close: () => mcp.close() };
  },
};

/** Two agents edit one watched file, and the second is asked about the combination. Gives all that they were told. */
async function story(fleet: Fleet, way: Way): Promise<Answered[]> {
  const told: Answered[] = [];
  const say: Way['say'] = async (...call) => told[told.push(await way.say(...call)) - 1] as Answered;
  const [first, second] = [await fleet.commit(editsRow('first', 1)), await fleet.commit(editsRow('second', 9))];

  expect(await say('accept', first)).toBeRefused('not_proven');
  for (const effort of [first, second]) {
    expect(await say('done', effort)).toBeRefused('awaiting_declaration');
    expect(await say('done', effort, { met: ['plan'] })).toSucceed();
  }
  expect(await say('accept', first)).toSucceed();
  const stop = await say('accept', second);
  expect(stop).toBeRefused('awaiting_judgment');
  expect(await say('accept', second, { met: ['plan'] })).toBeRefused('receipt_required');
  const composition = (stop as Reply).data.integration_judgment?.composition;
  expect(await say('accept', second, { met: ['plan'], composition })).toMatchObject({
    ok: true,
    data: { jobs_run: 1 },
  });
  expect(await fleet.upstream.landed()).toEqual(['first', 'second']);
  return told;
}

/** Without what differs between any two tellings: ids, receipts, times and the CLI's exit status. */
function withoutParticulars(told: Answered[]): unknown {
  const particular = ['exit', 'run', 'started_at', 'duration_ms'];
  const text = JSON.stringify(told, (key, value: unknown) => (particular.includes(key) ? undefined : value));
  return JSON.parse(text.replace(/\b[0-9a-f]{12,}\b/g, 'ID'));
}

inEveryMode('one story with a judgment', { usually: ['cluster'] }, (world) => {
  const names = Object.keys(ways).filter((name) => name !== 'NATS' || world.mode === 'cluster');

  test(`gives the same results through ${names.join(', ')}`, async () => {
    const tellings: Record<string, unknown> = {};
    for (const [name, open] of Object.entries(ways).filter(([each]) => names.includes(each))) {
      const fleet = await world.fleet(watchingPlan);
      const way = await open(fleet);
      tellings[name] = withoutParticulars(await story(fleet, way).finally(() => way.close?.()));
    }

    expect(tellings).toEqual(Object.fromEntries(names.map((name) => [name, tellings.CLI])));
  });
});
