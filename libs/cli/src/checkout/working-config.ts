import { type Config, parseConfig } from '@landfall/contracts';
import { CONFIG_FILE, type Outcome, refuse, step } from '@landfall/contracts/plain';
import { configFileIn } from './config';

/** The configuration as the working tree has it, committed or not. */
export async function workingConfig(root: string): Promise<Outcome<Config>> {
  const file = await configFileIn(root);
  if (file) return parseConfig(file);
  return refuse('invalid_config', `This checkout has no ${CONFIG_FILE}, so nothing was run.`, [
    step(['init'], 'to draft one'),
  ]);
}
