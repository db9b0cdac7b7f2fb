import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { userEnvironment } from '../harness/deployment';

export interface Ran {
  ok: boolean;
  output: string;
}

/** The caller's environment, since installing packages may need its proxy or certificates, less what npm added. */
export function callersEnvironment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !/^(npm_|LANDFALL_|GIT_(?!SSL_|SSH))/.test(name));
  return { ...Object.fromEntries(kept), ...userEnvironment() };
}

export async function shell(command: string, cwd: string, env = callersEnvironment()): Promise<Ran> {
  const child = spawn(command, { shell: true, cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  await once(child, 'close');
  return { ok: child.exitCode === 0, output };
}
