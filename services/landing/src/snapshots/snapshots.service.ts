import { randomUUID } from 'node:crypto';
import { finished } from 'node:stream/promises';
import type { Snapshot } from '@landfall/contracts';
import { Database, log, ObjectStore } from '@landfall/platform';
import { digesting, packOf, unpack } from '@landfall/snapshots';
import { Injectable } from '@nestjs/common';
import { Mirrors } from '../mirror/mirrors.service';
import type { Repository } from '../repositories/repository.entity';

/** Unlanded commits at rest. Each is a pack on a commit of the trunk, so any replica or runner can have it back. */
@Injectable()
export class Snapshots {
  constructor(
    private readonly database: Database,
    private readonly objects: ObjectStore,
    private readonly mirrors: Mirrors,
  ) {}

  /** Finding a snapshot also spares it from the sweep for a while, so that the caller has time to refer to it. */
  async find(repository: string, commit: string): Promise<Snapshot | undefined> {
    const [found] = await this.database.sql<Snapshot>`
      UPDATE snapshots SET used_at = now() WHERE repository = ${repository} AND commit = ${commit}
      RETURNING commit, base, key, digest`;
    return found;
  }

  /** Stores a commit that the mirror has, unless it is stored already. */
  async keep(repository: Repository, commit: string): Promise<Snapshot> {
    const found = await this.find(repository.name, commit);
    if (found) return found;
    const key = `snapshots/${repository.name}/${randomUUID()}`;
    const { git } = await this.mirrors.of(repository);
    const { bytes, digest } = digesting(packOf(git, commit, [repository.tip]));
    await this.objects.put(key, bytes);
    const [stored] = await this.database.sql<Snapshot>`
      INSERT INTO snapshots (repository, commit, base, key, digest)
      VALUES (${repository.name}, ${commit}, ${repository.tip}, ${key}, ${digest()})
      ON CONFLICT (repository, commit) DO UPDATE SET used_at = now()
      RETURNING commit, base, key, digest`;
    return stored as Snapshot;
  }

  /** Sees that the mirror has the commit. False if it cannot, because no whole copy is left anywhere. */
  async restore(repository: Repository, commit: string): Promise<boolean> {
    const mirror = await this.mirrors.of(repository);
    if (await mirror.has(commit)) return true;
    const snapshot = await this.findIntact(repository.name, commit);
    const pack = snapshot && (await mirror.has(snapshot.base)) && (await this.objects.get(snapshot.key));
    if (pack) await unpack(mirror.git, pack);
    return mirror.has(commit);
  }

  /** A whole snapshot of the commit, made again from the mirror if the stored one is damaged. */
  async mend(repository: Repository, commit: string): Promise<Snapshot | undefined> {
    const intact = await this.findIntact(repository.name, commit);
    const mirror = await this.mirrors.of(repository);
    return intact ?? ((await mirror.has(commit)) ? this.keep(repository, commit) : undefined);
  }

  /** A damaged snapshot is forgotten, so that the next copy of its commit is stored afresh. */
  private async findIntact(repository: string, commit: string): Promise<Snapshot | undefined> {
    const snapshot = await this.find(repository, commit);
    if (!snapshot || (await this.isIntact(snapshot))) return snapshot;
    log.error({ repository, snapshot }, 'A snapshot is missing or damaged');
    await this.database.sql`DELETE FROM snapshots WHERE key = ${snapshot.key}`;
    await this.objects.delete(snapshot.key);
    return undefined;
  }

  private async isIntact(snapshot: Snapshot): Promise<boolean> {
    const stored = await this.objects.get(snapshot.key);
    if (!stored) return false;
    const { bytes, digest } = digesting(stored);
    await finished(bytes.resume());
    return digest() === snapshot.digest;
  }
}
