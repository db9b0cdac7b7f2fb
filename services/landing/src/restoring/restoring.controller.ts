import { type Outcome, type Reconciled, type Requests, succeed } from '@landfall/contracts';
import { Database, Handles, Hears, Messenger } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import type { Repository } from '../repositories/repository.entity';
import { Vault } from '../secrets/vault.service';
import { nothingFound, Reconciler } from './reconciler.service';

/** Landing's part in a backup and a restore, both of which the gateway carries out. */
@Controller()
export class RestoringController {
  constructor(
    private readonly database: Database,
    private readonly messenger: Messenger,
    private readonly vault: Vault,
    private readonly reconciler: Reconciler,
  ) {}

  @Handles('vault.export')
  async exportKeys(): Promise<Outcome<{ keys: string[] }>> {
    await this.vault.readInherited();
    return succeed({ keys: this.vault.keys });
  }

  @Handles('vault.inherit')
  async inherit({ keys }: Requests['vault.inherit']['request']): Promise<Outcome<object>> {
    const inherited = await this.vault.inherit(keys);
    this.messenger.signal('vault.changed', {});
    return inherited;
  }

  @Hears('vault.changed')
  hear(): void {
    this.vault.readings.wake();
  }

  @Handles('restore.reconcile')
  async reconcile({ after }: Requests['restore.reconcile']['request']): Promise<Outcome<{ found: Reconciled | null }>> {
    const [repository] = await this.database.sql<Repository>`
      SELECT * FROM repositories WHERE name > ${after} AND removed_at IS NULL ORDER BY name LIMIT 1`;
    if (!repository) return succeed({ found: null });
    const tried = repository.restoredTip === null ? succeed({}) : await this.reconciler.reconcile(repository);
    const [stored] = await this.database.sql<{ found: Reconciled | null }>`
      SELECT reconciliation AS found FROM repositories WHERE name = ${repository.name}`;
    return succeed({
      found: stored?.found ?? { ...nothingFound(repository), trouble: tried.ok ? null : tried.error.message },
    });
  }
}
