import { type Authority, CONFIG_FILE, pathMatcher } from '@landfall/contracts';
import { Injectable } from '@nestjs/common';
import { Definitions } from '../gates/definitions.service';
import { Memo } from '../mirror/memo';
import type { Mirror } from '../mirror/mirror';
import { MOST_PATHS_SHOWN } from './refusals';
import type { Entry, Ungranted } from './submission.entity';

/** No standing grant covers the configuration, since that is where grants are made. */
export function outsideGrant(grant: string[], paths: string[]): string[] {
  const covers = pathMatcher(grant);
  return [...new Set(paths)].filter((path) => path.toLowerCase() === CONFIG_FILE || !covers(path));
}

@Injectable()
export class Authorities {
  private readonly shortfalls = new Memo<Ungranted>(5000);

  constructor(private readonly definitions: Definitions) {}

  /** Grants come from the expected trunk, and never from the work that wants one. */
  async grantAt(mirror: Mirror, base: string): Promise<string[]> {
    const config = await this.definitions.configAt(mirror, base);
    return config.ok ? config.data.acceptance.pre_authorized : [];
  }

  /** On what authority `entry` may land on `base` as `composed`, or what it lacks. */
  async of(mirror: Mirror, entry: Entry, base: string, composed: string): Promise<Authority | Ungranted> {
    if (entry.approval) return entry.approval;
    const shortfall = await this.shortfalls.of(`${base} ${entry.commit} ${composed}`, async () => {
      // History shows a file that came and went. The net change shows one that a merge moved or dropped.
      const [grant, touched, changed] = await Promise.all([
        this.grantAt(mirror, base),
        mirror.touchedPaths(entry.commit, base),
        mirror.changedPaths(base, composed),
      ]);
      return { grant, paths: outsideGrant(grant, [...changed, ...touched]).slice(0, MOST_PATHS_SHOWN) };
    });
    return shortfall.paths.length > 0 ? shortfall : { kind: 'grant', patterns: shortfall.grant };
  }
}
