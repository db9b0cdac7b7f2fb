import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { identityOf } from '../processes/identity';
import { borrowedAccount } from './account';
import { type Postgres, startPostgres } from './postgres';

let scratch: string;
let directory: string;
let started: Postgres[];

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'landfall-spec-'));
  directory = join(scratch, `Zoë's "own" $home`, 'long '.repeat(40));
  started = [];
});

afterEach(async () => {
  await Promise.all(started.map((postgres) => postgres.stop()));
  rmSync(scratch, { recursive: true });
});

async function start() {
  const postgres = await startPostgres(directory);
  started.push(postgres);
  return postgres;
}

async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  try {
    await client.connect();
    return (await client.query<Record<string, unknown>>(sql)).rows;
  } finally {
    await client.end();
  }
}

const WRITE = `CREATE TABLE kept AS SELECT 'né' AS word`;
const READ = 'SELECT word, length(word) FROM kept';
const KEPT = [{ word: 'né', length: 2 }];

describe('PostgreSQL, in a private folder with a long and awkward name', () => {
  it('is durable, listens on loopback alone, and asks for its password', async () => {
    const { url } = await start();
    const settings = `SELECT name, setting FROM pg_settings
      WHERE name IN ('fsync', 'listen_addresses', 'synchronous_commit', 'unix_socket_directories') ORDER BY name`;
    expect((await query(url, settings)).map(({ setting }) => setting)).toEqual(['on', '127.0.0.1', 'on', '']);
    expect(await query(url, 'SELECT DISTINCT auth_method FROM pg_hba_file_rules')).toEqual([
      { auth_method: 'scram-sha-256' },
    ]);
    await expect(query(url.replace(/:\w+@/, ':wrong@'), 'SELECT 1')).rejects.toThrow('password authentication failed');
  });

  it('stops a server that was left running, and keeps its data', async () => {
    const orphan = await start();
    await query(orphan.url, WRITE);
    const successor = await start();
    expect(await orphan.ended).toContain('status 0');
    expect(await query(successor.url, READ)).toEqual(KEPT);
  });

  it('recovers from SIGKILL, and spares a process that now has its pid', async () => {
    const killed = await start();
    await query(killed.url, WRITE);
    process.kill(killed.pid, 'SIGKILL');
    expect(await killed.ended).toContain('SIGKILL');

    const bystander = spawn('cat', { ...borrowedAccount, cwd: '/' });
    const pid = bystander.pid as number;
    for (const file of ['process', 'cluster/data/postmaster.pid'].map((name) => join(directory, name))) {
      writeFileSync(file, readFileSync(file, 'utf8').replace(/^\d+/, String(pid)));
    }
    try {
      expect(await query((await start()).url, READ)).toEqual(KEPT);
      expect(identityOf(pid)).toBeDefined();
    } finally {
      bystander.kill();
    }
  });

  it('starts afresh after a first start that was cut short', async () => {
    mkdirSync(join(directory, 'cluster/draft/base'), { recursive: true });
    writeFileSync(join(directory, 'cluster/password'), 'part');
    expect(await query((await start()).url, 'SELECT 1 AS one')).toEqual([{ one: 1 }]);
  });

  it("refuses another version's data in PostgreSQL's own words, and leaves it be", async () => {
    await (await start()).stop();
    const version = join(directory, 'cluster/data/PG_VERSION');
    writeFileSync(version, '12\n');
    await expect(start()).rejects.toThrow(/Cannot start the database.*incompatible/s);
    expect(readFileSync(version, 'utf8')).toBe('12\n');
  });
});
