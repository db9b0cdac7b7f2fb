import { type Refusal, refuse, step, succeed } from '@landfall/contracts/plain';
import { interrupted, interruptedRefusal, pause } from '../program/interruption';
import { type Reply, shown } from '../terminal/reply';
import { headline } from '../terminal/style';
import { healthOf, isAlive, recordedServer } from './embedded';
import { homeFile } from './home';

const LONGEST_STOP_MS = 60_000;
const POLL_MS = 25;

export async function down(): Promise<Reply> {
  const server = recordedServer();
  const health = server ? await healthOf(server) : 'gone';
  if (!server || health === 'gone')
    return shown(succeed({ stopped: false }), () => [headline('Landfall is not running.')]);
  const { url, pid } = server;
  if (health === 'silent') {
    return stillUp(`${url} does not answer, so process ${pid} cannot be shown to be Landfall. It was left alone.`);
  }

  process.kill(pid, 'SIGTERM');
  const deadline = Date.now() + LONGEST_STOP_MS;
  while (isAlive(pid)) {
    if (interrupted.aborted) return interruptedRefusal();
    if (Date.now() > deadline) return stillUp(`Process ${pid} was asked to stop, and is still running.`);
    await pause(POLL_MS);
  }
  return shown(succeed({ stopped: true, pid }), () => [headline('Landfall has stopped. Its data is kept.')]);
}

function stillUp(what: string): Refusal {
  return refuse('unavailable', `${what}\nSee ${homeFile('server.log')}`, [step(['down'], 'to try again')]);
}
