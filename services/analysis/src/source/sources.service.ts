import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { type SourceListing, sourceKeys } from '@landfall/contracts';
import { Git } from '@landfall/git';
import { Database, ObjectStore, unlessBackingUp } from '@landfall/platform';
import { unpack } from '@landfall/snapshots';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { type AnalysisSettings, SETTINGS } from '../settings';
import { FrozenSource } from './frozen-source';

interface Address {
  id: string;
  repository: string;
}

/** A source is stored before its run's row, and a large one may take this long. */
const GRACE_MS = 3_600_000;

/** Frozen sources rest in the object store. Any replica opens one from there, into a folder that is only a cache. */
@Injectable()
export class Sources implements OnApplicationShutdown {
  private readonly opened = new LRUCache<string, FrozenSource, Address>({
    max: 16,
    fetchMethod: (_id, _stale, { context }) => this.open(context),
    ignoreFetchAbort: true,
    dispose: (source) => source.close(),
  });

  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    @Inject(SETTINGS) private readonly settings: AnalysisSettings,
  ) {}

  of(run: Address): Promise<FrozenSource> {
    const wiped = !existsSync(join(this.folderOf(run.id), 'HEAD'));
    return this.opened.forceFetch(run.id, { context: run, forceRefresh: wiped });
  }

  async stored(key: string): Promise<Readable> {
    const bytes = await this.objects.get(key);
    if (!bytes) throw new Error(`The frozen source ${key} is gone.`);
    return bytes;
  }

  async discard({ id, repository }: Address): Promise<void> {
    for (const key of Object.values(sourceKeys(repository, id))) await this.objects.delete(key);
    await this.forget(id);
  }

  /**
   * Deletes the sources of the runs that have ended, and of those that were frozen here and never began. One that the
   * database knows nothing of stays, since the database may be empty or older than the object store.
   */
  async sweep(): Promise<void> {
    const cached = await readdir(this.folderOf('')).catch((): string[] => []);
    const stored = new Map<string, Address>();
    for await (const { key } of this.objects.list('sources')) {
      const [, repository = '', id = ''] = key.split('/');
      stored.set(id, { id, repository });
    }
    await unlessBackingUp(this.database, async (transaction) => {
      const spent = await transaction.sql<{ id: string }>`
        WITH lapsed AS (DELETE FROM freezings WHERE at < now() - ${GRACE_MS} * interval '1 ms' RETURNING run)
        SELECT id FROM runs WHERE id = ANY (${[...stored.keys()]}::uuid[]) AND ended_at IS NOT NULL
        UNION SELECT run FROM lapsed WHERE NOT EXISTS (SELECT FROM runs WHERE id = run)`;
      for (const source of spent.flatMap(({ id }) => stored.get(id) ?? [])) await this.discard(source);
    });
    for (const id of cached) if (!stored.has(id)) await this.forget(id);
  }

  onApplicationShutdown(): void {
    this.opened.clear();
  }

  private async open({ id, repository }: Address): Promise<FrozenSource> {
    const keys = sourceKeys(repository, id);
    const folder = this.folderOf(id);
    const git = Git.isolated(folder, { GIT_DIR: folder });
    await mkdir(folder, { recursive: true });
    await git.run(['init', '--bare', '--quiet', '--template=']);
    await unpack(git, await this.stored(keys.pack));
    return new FrozenSource(git, (await json(await this.stored(keys.listing))) as SourceListing);
  }

  private async forget(id: string): Promise<void> {
    this.opened.delete(id);
    await rm(this.folderOf(id), { recursive: true, force: true });
  }

  private folderOf(id: string): string {
    return join(this.settings.directory, 'sources', id);
  }
}
