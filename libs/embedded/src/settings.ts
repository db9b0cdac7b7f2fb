import { plainName } from '@landfall/contracts';
import { readEnvironment } from '@landfall/platform/process';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';

export interface Settings {
  home: string;
  port: number;
  slots: number;
  labels: string[];
  allowedHosts: string[];
}

const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

const words = z
  .string()
  .default('')
  .transform((list) => list.split(/[\s,]+/).filter(Boolean));

export function readSettings(): Settings {
  const env = readEnvironment({
    LANDFALL_HOME: z.string().min(1),
    LANDFALL_PORT: z.coerce.number().int().min(0).max(65_535).default(7420),
    LANDFALL_SLOTS: z.coerce.number().int().positive().default(standardSlots()),
    LANDFALL_RUNNER_LABELS: words.pipe(z.array(plainName)),
    LANDFALL_ALLOWED_HOSTS: words.pipe(z.array(z.hostname('must be host names, without ports').toLowerCase())),
  });
  return {
    home: resolve(env.LANDFALL_HOME),
    port: env.LANDFALL_PORT,
    slots: env.LANDFALL_SLOTS,
    labels: env.LANDFALL_RUNNER_LABELS,
    allowedHosts: [...LOOPBACK, ...env.LANDFALL_ALLOWED_HOSTS],
  };
}

/** Half the cores, since the agents work on this machine too. */
function standardSlots(): number {
  return Math.min(Math.max(Math.floor(availableParallelism() / 2), 2), 8);
}
