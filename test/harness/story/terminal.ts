import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { shellWord } from '@landfall/contracts';
import { systemNode } from '../deployment';
import { authorEnvironment, CLI, type Cli } from '../fleet';

/** Runs a command on a real pseudo-terminal, types once a prompt appears, and gives all that was drawn. */
export async function inTerminal(cli: Cli, args: string[], answer?: { when: string; type: string }): Promise<string> {
  const command = `stty cols 120 rows 40; ${[systemNode, CLI, ...args].map(shellWord).join(' ')}`;
  const flags =
    process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', command] : ['-qc', command, '/dev/null'];
  const child = spawn('script', flags, {
    cwd: cli.directory,
    env: { ...authorEnvironment(), TERM: 'xterm', ...cli.env },
  });
  let drawn = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const prompted = answer && !drawn.includes(answer.when) && (drawn + chunk).includes(answer.when);
    drawn += chunk;
    if (prompted) child.stdin.write(answer.type);
  });
  await once(child, 'close');
  return stripVTControlCharacters(drawn);
}
