import pg from 'pg';
import type { Deployment } from '../../harness/deployment';
import { adds, crowdOf, dataOf, Fleet, type Member, proveAll, several, submitAll, until } from '../../harness/fleet';

export interface Size {
  line: number;
  inbox: number;
  agents: number;
  past: number;
}

export interface BusyRepository {
  fleet: Fleet;
  line: Member[];
}

/** Only these touch the job's inputs. The others are proven on a reused result, which keeps the staging short. */
const ofSource = (name: string) => adds(name, { [`src/${name}`]: '' });

/** Real submissions, each with its Proof, behind gates that do not end. Only the past is made up. */
export async function busyRepository(deployment: Deployment, size: Size): Promise<BusyRepository> {
  const fleet = await Fleet.on(deployment, {
    gate: (stage) => stage.job('test', '[ ! -e "$STAGE/slow" ] || sleep 86400', 'timeout = "24h"\ninputs = ["src/**"]'),
    acceptance: 'pre_authorized = ["*.txt", "src/**"]',
  });
  const ungranted = several(size.inbox, 'waits').map(({ name }) => adds(name, { [`${name}.js`]: '' }));
  const line = several(size.line).map((change, at) => (at < 4 || at % 50 === 0 ? ofSource(change.name) : change));
  const agents = Array.from({ length: size.agents }, (_, at) => `agent-${at}`);
  const crowd = await proveAll(await crowdOf(fleet, [ofSource('first'), ...ungranted, ...line], agents));
  const [first, ...waiting] = crowd.splice(0, 1 + size.inbox) as [Member, ...Member[]];
  dataOf(await first.agent.accept(first));
  await repeatLanding(deployment, size);

  await submitAll(fleet, waiting);
  const overview = async () => dataOf(await fleet.api.call('overview', { repository: fleet.repository }));
  await until(async () => (await overview()).waiting.owner === size.inbox);
  fleet.stage.set('slow');
  await submitAll(fleet, crowd);
  await until(async () => (await overview()).points.some(({ state }) => state === 'running'));
  return { fleet, line: crowd };
}

/** Copies the one landing's row over the last seven days and all the agents, and has the server's own function count them. */
async function repeatLanding({ databaseUrl }: Deployment, { past, agents }: Size): Promise<void> {
  const database = new pg.Client({ connectionString: databaseUrl, options: '-c search_path=landing' });
  await database.connect();
  try {
    await database.query(
      `INSERT INTO submissions (repository, effort_id, effort, agent, commit, proof, state, landing, landed_as, outcome, submitted_at, ended_at)
       SELECT repository, effort_id, effort, 'agent-' || n % $2, commit, proof, state, landing, landed_as, outcome, at - n % 90 * interval '1 s', at
       FROM submissions, generate_series(1, $1) AS n, LATERAL (SELECT now() - n * interval '7 days' / $1 AS at) moment`,
      [past, agents],
    );
    await database.query('SELECT tally_endings(array(SELECT id FROM submissions ORDER BY id OFFSET 1)); ANALYZE');
  } finally {
    await database.end();
  }
}
