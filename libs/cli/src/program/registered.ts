import type { Command } from 'commander';
import { policies, policyIn } from '@landfall/contracts/plain';
import type { Work } from './declaration';

export function verbOf(command: Command): string {
  return command.parent ? `${verbOf(command.parent)} ${command.name()}`.trim() : '';
}

/** A command that has no policy does none of its work. */
export function ifRegistered(command: Command, work: Work): Work {
  const policy = policyIn(policies, verbOf(command));
  return policy.ok ? work : () => Promise.resolve(policy);
}
