import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Login } from '@landfall/client';
import { fieldsOf } from '../program/json';

export function home(): string {
  return resolve(process.env.LANDFALL_HOME || envPaths('landfall', { suffix: '' }).data);
}

export function homeFile(name: 'login.json' | 'server.json' | 'server.log' | 'admin.token'): string {
  return join(home(), name);
}

export function readHomeFile(name: Parameters<typeof homeFile>[0]): string | undefined {
  try {
    return readFileSync(homeFile(name), 'utf8');
  } catch {
    return undefined;
  }
}

export function savedLogin(): Login | undefined {
  const { url, token } = fieldsOf(readHomeFile('login.json'));
  return typeof url === 'string' && typeof token === 'string' ? { url, token } : undefined;
}

export function saveLogin({ url, token }: Login): void {
  mkdirSync(home(), { recursive: true });
  // A mode applies only to a new file, and other commands may be reading the old one.
  const draft = `${homeFile('login.json')}.${process.pid}`;
  writeFileSync(draft, `${JSON.stringify({ url, token })}\n`, { mode: 0o600 });
  renameSync(draft, homeFile('login.json'));
}
