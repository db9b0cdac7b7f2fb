import { extname } from 'node:path';
import {
  type Actor,
  type Outcome,
  plainName,
  reaches,
  refuse,
  type Requests,
  reviewPath,
  reviewRef,
  reviewsPath,
  succeed,
} from '@landfall/contracts';
import { Handles, Messenger, ObjectStore, parcelOf } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { Catalogue } from '../catalogue.service';
import { PAGE_PARCELS } from '../publication/sweeper.service';
import { refuseUnlessViewer } from './readers';
import { renderer } from './renderer';
import { VerifiedSets } from './verified-sets.service';

type Page = Promise<Outcome<Requests['review.page']['reply']>>;

const INDEX = 'index.html';
const NO_PAGE = refuse('not_found', 'There is no such page.');

/** A set holds only `.json` and `.txt`, so nothing that a worker or the source wrote can be served as a page. */
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.csv': 'text/csv',
  '.js': 'text/javascript',
  '.json': 'application/json',
};

@Controller()
export class PagesController {
  constructor(
    private readonly objects: ObjectStore,
    private readonly messenger: Messenger,
    private readonly catalogue: Catalogue,
    private readonly sets: VerifiedSets,
  ) {}

  @Handles('review.page')
  async page({ reader, path }: Requests['review.page']['request']): Page {
    const [repository = '', review, ...rest] = path.split('/');
    if (path === '' || path === INDEX) return refuseUnlessViewer(reader) ?? this.repositories(reader);

    const named = plainName.safeParse(repository).success;
    const refusal = refuseUnlessViewer(reader, repository);
    if (refusal && !(named && (await this.isOpenToAll(repository)))) return refusal;
    if (!named) return NO_PAGE;

    // Links are relative, so a folder's address must end in a slash.
    if (review === undefined) return succeed({ location: reviewsPath(repository) });
    if (rest.length > 0 || (review !== '' && review !== INDEX)) return this.ofReview(repository, review, rest);
    return this.serve(INDEX, (await renderer()).indexPage(repository, await this.catalogue.list(repository)));
  }

  /** Removing a repository closes its reviews, and so does a landing service that cannot say whether it was removed. */
  private async isOpenToAll(repository: string): Promise<boolean> {
    if (!(await this.catalogue.isPublic(repository))) return false;
    return (await this.messenger.ask('landings.count', { repository })).ok;
  }

  private async repositories(reader: Actor | null): Page {
    const reached = (await this.catalogue.repositories()).filter((name) => reader && reaches(reader, name));
    return this.serve(INDEX, (await renderer()).repositoriesPage(reached));
  }

  /** Pages are served only under a whole id, so a reader who follows their links stays in one set. */
  private async ofReview(repository: string, named: string, rest: string[]): Page {
    const ref = reviewRef.safeParse({ repository, review: named === 'latest' ? undefined : named });
    const found = ref.success ? await this.catalogue.find(ref.data) : NO_PAGE;
    if (!found.ok) return found;
    const { review } = found.data;
    if (review !== named || rest.length === 0) {
      return succeed({ location: reviewPath(repository, review) + rest.map(encodeURIComponent).join('/') });
    }
    const name = rest.with(-1, rest.at(-1) || INDEX).join('/');
    const file = await this.sets.file(repository, review, name);
    if (!file.ok) return file;
    return file.data === undefined ? NO_PAGE : this.serve(name, file.data);
  }

  private async serve(name: string, text: string): Page {
    return succeed({
      type: `${TYPES[extname(name)] ?? 'text/plain'}; charset=utf-8`,
      policy: (await renderer()).PAGE_POLICY,
      body: await parcelOf(this.objects, PAGE_PARCELS, text),
    });
  }
}
