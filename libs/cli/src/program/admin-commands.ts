import type { Command } from 'commander';
import { declareBackupCommands, declareRetentionCommands } from './admin-keeping-commands';
import { declareRepoCommands, declareSecretCommands } from './admin-repository-commands';
import {
  declareBoundaryCommands,
  declareLimitCommands,
  declareRunnerCommands,
  declareUpkeepCommands,
} from './admin-server-commands';
import { declareScheduleCommand } from './analysis-commands';
import { declare, type Runs } from './declaration';
import { declareSharingCommands } from './review-commands';
import { declareTokenCommands } from './token-commands';
import { declareWebhookCommands } from './webhook-commands';

export function declareAdminCommands(program: Command, runs: Runs): void {
  const admin = declare(program, 'admin', 'Administer the server', 'landfall admin token list');

  declareRepoCommands(admin, runs);
  declareTokenCommands(admin, runs);
  declareSharingCommands(admin, runs);
  declareSecretCommands(admin, runs);
  declareWebhookCommands(admin, runs);
  declareRunnerCommands(admin, runs);
  declareBoundaryCommands(admin, runs);
  declareLimitCommands(admin, runs);
  declareRetentionCommands(admin, runs);
  declareBackupCommands(admin, runs);
  declareUpkeepCommands(admin, runs);
  declareScheduleCommand(admin, runs);
}
