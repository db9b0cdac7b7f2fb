import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { foldersOnPath } from '../environment/fingerprint';
import { Rig } from '../tasks/rig.fixture';
import { findSandbox, noSandbox } from './sandbox';

const canSandbox = (await findSandbox(foldersOnPath({ PATH: process.env.PATH ?? '' }), [])) !== noSandbox;
const onLinux = process.platform === 'linux' ? it : it.skip;

let rig: Rig;
/** A command line that no other process has, since a process id means nothing outside its sandbox. */
let sleeper: string;
afterEach(() => rig.close());

function isRunning(command: string): boolean {
  return execFileSync('ps', ['-A', '-o', 'command='], { encoding: 'utf8' }).split('\n').includes(command);
}

function daemon(options: string): string {
  const [program, seconds] = sleeper.split(' ');
  const spawn = `require('child_process').spawn('${program}', ['${seconds}'], { detached: true, ${options} }).unref()`;
  return `'${process.execPath}' -e "${spawn}"`;
}

describe.each(canSandbox ? (['off', 'auto'] as const) : (['off'] as const))('with the sandbox %s', (sandbox) => {
  beforeEach(async () => {
    rig = await Rig.open({ 'a.txt': 'a\n' }, sandbox);
    sleeper = `/bin/sleep ${randomInt(1e6, 1e7)}`;
  });

  it('both streams arrive in order, even when opened by name', async () => {
    const ran = await rig.run('echo 1; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr; git show HEAD:a.txt');
    expect(ran.output).toBe('1\n2\n3\n4\na\n');
  });

  it('the end of a long output is not lost', async () => {
    expect((await rig.run('seq 200000')).output).toMatch(/\n199999\n200000\n$/);
  });

  it('a background child that holds the output open is ended', async () => {
    const ran = await rig.run(`${sleeper} & until ps -A -o command= | grep -qx '${sleeper}'; do :; done`);
    expect([ran.ending.kind, isRunning(sleeper)]).toEqual(['passed', false]);
  });

  it('a daemon in a session of its own is ended', async () => {
    const ran = await rig.run(daemon("stdio: 'inherit', cwd: '/'"));
    expect([ran.ending.kind, isRunning(sleeper)]).toEqual(['passed', false]);
  });

  onLinux('a daemon that has cleared its environment is ended', async () => {
    const ran = await rig.run(daemon("stdio: 'ignore', env: {}"));
    expect([ran.ending.kind, isRunning(sleeper)]).toEqual(['passed', false]);
  });

  it('a run that is stopped ends at once, with its children', async () => {
    const stopping = new AbortController();
    const running = rig.run(`${sleeper}; true`, {}, stopping.signal);
    while (!isRunning(sleeper)) await setImmediate();
    stopping.abort();
    expect([(await running).ending.kind, isRunning(sleeper)]).toEqual(['stopped', false]);
  });
});

(canSandbox ? describe : describe.skip)('the sandbox', () => {
  it('hides what it is told to, and keeps the cache from being written', async () => {
    rig = await Rig.open({}, 'auto');
    const secret = join(rig.folder, 'state', 'token');
    const planted = join(rig.workspace.cache.objects, 'planted');
    writeFileSync(secret, 'hunter2');
    const { output } = await rig.run(`cat '${secret}'; touch '${planted}'`);
    expect(output).toMatch(/No such file[^]*Read-only/);
    expect(existsSync(planted)).toBe(false);
  });

  onLinux("gives a job's variables to the job alone, so that none can load code outside the sandbox", async () => {
    rig = await Rig.open({}, 'auto');
    const env = { LD_PRELOAD: '/missing.so', ODD: '--bind\n/ /' };
    const { output } = await rig.run('echo "$ODD"', { env });
    // The loader complains once for each program that it starts with that variable.
    expect(output.match(/missing\.so/g)).toHaveLength(1);
    expect(output).toContain(env.ODD);
  });
});
