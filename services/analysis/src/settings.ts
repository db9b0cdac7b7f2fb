import { join } from 'node:path';
import { readEnvironment } from '@landfall/platform';
import { z } from 'zod';
import { type ModelSettings, modelSettings } from './models/settings';

export const SETTINGS = Symbol('analysis settings');

export interface AnalysisSettings {
  /** Holds the opened sources. It is a cache, and may be wiped. */
  directory: string;
  /** The folder of the contracts and of the built-in methods. */
  methods: string;
  /** How often stored state is read for what no message announces, such as a run that is out of time. */
  tickMs: number;
  /** Without these, it calls no model, and refuses a run that asks for one. */
  models: ModelSettings | undefined;
}

/** The bundles are in `dist`, which lies beside `methods`. */
export function analysisSettings(directory: string): AnalysisSettings {
  const env = readEnvironment({ LANDFALL_ANALYSIS_TICK_MS: z.coerce.number().positive().default(5000) });
  const methods = join(import.meta.dirname, '../methods');
  return { directory, methods, tickMs: env.LANDFALL_ANALYSIS_TICK_MS, models: modelSettings() };
}
