// A command for `analysis work`. It tells the story at the given address what it was given, and does as it is told.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';

const { env } = process;
const job = /** @type {unknown} */ (JSON.parse(readFileSync(env.LANDFALL_JOB_FILE ?? '', 'utf8')));
const given = JSON.stringify({ job, env, prompt: readFileSync(0, 'utf8'), directory: process.cwd() });

request(process.argv[2] ?? '', { method: 'POST' }, (reply) => {
  void json(reply).then((orders) => {
    const { print = '', shell = '' } = /** @type {{ print?: string, shell?: string }} */ (orders);
    process.exitCode = spawnSync('sh', ['-c', shell], { stdio: 'inherit' }).status ?? 1;
    process.stdout.write(print);
  });
}).end(given);
