import type { ReviewListing } from '@landfall/contracts';
import type { ComponentChildren, VNode } from 'preact';
import { STYLES } from './assets';
import { Document, htmlOf } from './parts/document';
import { Prose, Words } from './parts/text';
import { moment, shortId } from './wording';

export function repositoriesPage(repositories: string[]): string {
  return htmlOf(
    <Listing title="Reviews">
      {repositories.length === 0 && <p class="quiet">There is no review here that you may read.</p>}
      <ul class="rows">
        {repositories.map((name) => (
          <li>
            <h2>
              <a href={`${encodeURIComponent(name)}/`}>{name}</a>
            </h2>
          </li>
        ))}
      </ul>
    </Listing>,
  );
}

export function indexPage(repository: string, reviews: ReviewListing[]): string {
  return htmlOf(
    <Listing title={`Reviews of ${repository}`} up>
      {reviews.length === 0 && (
        <p class="quiet">
          None has been published. To begin one, run <code>landfall analysis start</code>.
        </p>
      )}
      <ul class="rows">
        {reviews.map(({ review, commit, since, method, title, description, published_at, current }) => (
          <li>
            <p class="byline">
              {current && <strong class="tag wired">current</strong>} {moment(published_at)} · {method} · commit{' '}
              <code>{shortId(commit)}</code>{' '}
              {since && (
                <>
                  since <code>{shortId(since)}</code>
                </>
              )}
            </p>
            <h2>
              <a href={`${review}/`}>
                <Words text={title} />
              </a>
            </h2>
            <Prose text={description} />
          </li>
        ))}
      </ul>
    </Listing>,
  );
}

function Listing({ title, up, children }: { title: string; up?: boolean; children: ComponentChildren }): VNode {
  return (
    <Document title={title} head={<style dangerouslySetInnerHTML={{ __html: STYLES }} />}>
      <main class="listing">
        <header class="opening">
          <p class="kicker">{up ? <a href="../">All repositories</a> : 'Landfall'}</p>
          <h1>{title}</h1>
        </header>
        {children}
      </main>
    </Document>
  );
}
