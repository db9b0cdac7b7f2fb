import { MANIFEST_FILE } from '@landfall/reviews';
import type { ComponentChildren, VNode } from 'preact';
import { memberAddress, OVERVIEW, SCRIPT, SEARCH, setAddress, SOURCES, STYLESHEET } from '../addresses';
import { PARTS } from '../chapters';
import { shortId } from '../wording';
import { Document } from './document';
import { Link, useHref, usePlace, useReview } from './place';

interface FrameProps {
  title: string;
  children: ComponentChildren;
}

/** What surrounds every page of a review. */
export function Frame({ title, children }: FrameProps): VNode {
  const { review, address } = usePlace();
  const { repository, commit } = review.overview.identity;
  const script = useHref(SCRIPT);
  const head = [
    <link rel="stylesheet" href={useHref(STYLESHEET)} />,
    address === SEARCH && <script defer src={script} />,
  ];
  return (
    <Document title={`${title} · ${repository}`} head={head}>
      <div class="frame">
        <header class="masthead">
          <Link to={OVERVIEW} class="subject">
            <b>{repository}</b> <code>{shortId(commit)}</code>
          </Link>
          <Link to={SEARCH}>Search</Link>
          <a href="#contents" class="to-contents">
            Contents
          </a>
        </header>
        <main>{children}</main>
        <Contents />
        <footer class="colophon">
          Published by Landfall as review <code>{shortId(review.id)}</code>, pinned by its{' '}
          <Link to={setAddress(MANIFEST_FILE)}>manifest</Link>.
        </footer>
      </div>
    </Document>
  );
}

function Contents(): VNode {
  const { chapters } = useReview();
  const entry = (to: string, name: string): VNode => (
    <li>
      <Link to={to}>{name}</Link>
    </li>
  );
  return (
    <nav id="contents" aria-label="Contents">
      <ul>{entry(OVERVIEW, 'Overview')}</ul>
      {PARTS.map((part) => (
        <>
          <p class="kicker">{part}</p>
          <ul>
            {chapters
              .filter((each) => each.part === part)
              .map(({ member, name }) => entry(memberAddress(member), name))}
          </ul>
        </>
      ))}
      <p class="kicker">Indexes</p>
      <ul>
        {entry(SEARCH, 'Records and claims')}
        {entry(SOURCES, 'Cited files')}
      </ul>
    </nav>
  );
}

interface OpeningProps {
  kicker: ComponentChildren;
  heading: ComponentChildren;
  children?: ComponentChildren;
}

export function Opening({ kicker, heading, children }: OpeningProps): VNode {
  return (
    <header class="opening">
      <p class="kicker">{kicker}</p>
      <h1>{heading}</h1>
      {children}
    </header>
  );
}

interface SectionProps {
  id: string;
  heading: ComponentChildren;
  note?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ id, heading, note, children }: SectionProps): VNode {
  return (
    <section id={id}>
      <h2>{heading}</h2>
      {note && <p class="quiet">{note}</p>}
      {children}
    </section>
  );
}
