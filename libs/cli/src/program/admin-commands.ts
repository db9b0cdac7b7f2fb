import type { Command } from 'commander';
import { declare, type Runs } from './declaration';
import { declareSharingCommands } from './review-commands';
import { declareTokenCommands } from './token-commands';

export function declareAdminCommands(program: Command, runs: Runs): void {
  const admin = declare(program, 'admin', 'Administer the server', 'landfall admin token list');

  declareTokenCommands(admin, runs);
  declareSharingCommands(admin, runs);
}
