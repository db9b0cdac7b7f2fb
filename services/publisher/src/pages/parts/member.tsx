import type { ComponentChildren, VNode } from 'preact';
import { memberAddress, setAddress } from '../addresses';
import { DRIVERS } from '../glossary';
import { Frame, Opening } from './frame';
import { Link, useReview } from './place';

interface MemberProps {
  member: string;
  /** In place of the member's name. */
  heading?: ComponentChildren;
  children: ComponentChildren;
}

/** A member's page opens with who wrote it, and ends with the way on to the next. */
export function Member({ member, heading, children }: MemberProps): VNode {
  const { chapters, overview } = useReview();
  const index = chapters.findIndex((each) => each.member === member);
  const { name = member, part, about } = chapters[index] ?? {};
  const next = chapters[index + 1];
  const file = overview.members.find((each) => each.member === member)?.file;
  return (
    <Frame title={name}>
      <Opening kicker={heading ? name : part} heading={heading ?? name}>
        <p class="quiet">{about}</p>
        <p class="byline">
          By <Authors member={member} /> {file && <Link to={setAddress(file)}>As authored, in JSON</Link>}
        </p>
      </Opening>
      {children}
      {next && (
        <p class="onward">
          <Link to={memberAddress(next.member)}>Next: {next.name}</Link>
        </p>
      )}
    </Frame>
  );
}

export function Authors({ member }: { member: string }): VNode {
  const authors = useReview().overview.identity.authors.filter((author) => author.member === member);
  return (
    <>
      {authors.map(({ worker, driver, model }) => (
        <span class="author">
          <bdi class="worker">{worker}</bdi> (<span title={DRIVERS[driver]}>{driver} driver</span>
          {model && [', ', <bdi>{model}</bdi>]}){' '}
        </span>
      ))}
    </>
  );
}
