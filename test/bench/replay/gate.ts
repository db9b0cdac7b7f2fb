import { stringify } from 'smol-toml';
import type { Stage } from '../../harness/fleet';

export interface Gate {
  gate: string;
  setup?: string;
  setupInputs?: string[];
}

/** The job signs in at the stage, which so counts every run that began, whether or not its result was used. */
export function configOf({ gate, setup, setupInputs }: Gate, stage: Stage): string {
  const tables = {
    setup: setup && { run: setup, inputs: setupInputs },
    acceptance: { pre_authorized: ['**'] },
    // A revert in the history was meant, and a replay has no judge to say so.
    checkpoints: { 'undoes-landed-work': { mode: 'off' } },
  };
  return `${stringify(tables)}\n${stage.job('gate', gate)}`;
}
