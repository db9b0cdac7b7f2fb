import type { ComponentChildren, VNode } from 'preact';
import { KINDS, MARKS, STATUSES } from '../glossary';
import { Section } from '../parts/frame';
import { MarkTag, Status } from '../parts/tags';

export function Key(): VNode {
  return (
    <Section
      id="key"
      heading="What the labels mean"
      note="Every record comes from reading the source, and none from running it."
    >
      <div class="key">
        <Terms heading="Status" meanings={STATUSES} show={(status) => <Status status={status} />} />
        <Terms heading="Marks" meanings={MARKS} show={(kind) => <MarkTag kind={kind} />} />
        <Terms heading="Kind" meanings={KINDS} show={(kind) => kind} />
      </div>
    </Section>
  );
}

interface TermsProps<Term extends string> {
  heading: string;
  meanings: Record<Term, string>;
  show: (term: Term) => ComponentChildren;
}

function Terms<Term extends string>({ heading, meanings, show }: TermsProps<Term>): VNode {
  const terms = Object.keys(meanings) as Term[];
  return (
    <div>
      <h3 class="kicker">{heading}</h3>
      <dl class="facts">{terms.map((term) => [<dt>{show(term)}</dt>, <dd>{meanings[term]}</dd>])}</dl>
    </div>
  );
}
