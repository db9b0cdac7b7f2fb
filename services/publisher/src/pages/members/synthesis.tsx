import type { VNode } from 'preact';
import { memberAddress } from '../addresses';
import { Cited } from '../parts/cite';
import { Section } from '../parts/frame';
import { Limits } from '../parts/limits';
import { Member } from '../parts/member';
import { Link, useReview } from '../parts/place';
import { Words } from '../parts/text';
import { anchors, rankedFindings } from '../passages';
import { counted } from '../wording';

export function SynthesisPage(): VNode {
  const { title, description, sections } = useReview().members.synthesis;
  return (
    <Member member="synthesis" heading={<Words text={title} />}>
      <div class="lede">
        <Cited id={anchors.description} claim={description} />
      </div>
      <Outline />
      <Findings />
      {sections.map(({ heading, claims }, section) => (
        <Section id={anchors.section(section)} heading={<Numbered number={section + 1} text={heading} />}>
          {claims.map((claim, index) => (
            <Cited id={anchors.claim(section, index)} claim={claim} />
          ))}
        </Section>
      ))}
      <Limitations />
    </Member>
  );
}

function Numbered({ number, text }: { number: number; text: string }): VNode {
  return (
    <>
      <span class="number">{number}</span> <Words text={text} />
    </>
  );
}

function Outline(): VNode {
  const { findings, sections } = useReview().members.synthesis;
  return (
    <nav class="outline" aria-label="On this page">
      <a href="#findings">{counted(findings.length, 'finding')}</a>
      {sections.map(({ heading }, section) => (
        <a href={`#${anchors.section(section)}`}>
          <Numbered number={section + 1} text={heading} />
        </a>
      ))}
      <a href="#limitations">Limitations</a>
    </nav>
  );
}

function Findings(): VNode {
  const findings = rankedFindings(useReview().members.synthesis);
  return (
    <Section id="findings" heading="Findings" note={findings.length === 0 && 'The synthesis reports none.'}>
      {findings.map((finding, index) => (
        <Cited id={anchors.finding(index)} claim={finding}>
          <p class="label">
            <span class={`severity ${finding.severity}`}>{finding.severity} severity</span> Finding {index + 1}
          </p>
          <h3>
            <Words text={finding.title} />
          </h3>
        </Cited>
      ))}
    </Section>
  );
}

/** The later judges wrote after the synthesis did, so only its page can state what they found. */
function Limitations(): VNode {
  const { members } = useReview();
  const { limitations } = members.synthesis;
  const { record_faults: faults, limits } = members['synthesis-verification'];
  const fromJudges = faults.length + limits.length + members['profile-verification'].limits.length;
  const note = limitations.length + fromJudges === 0 && 'Neither its author nor a later judge stated one.';
  return (
    <Section id="limitations" heading="Limitations" note={note}>
      {limitations.map((claim, index) => (
        <Cited id={anchors.limitation(index)} claim={claim}>
          <p class="label">Limitation {index + 1}</p>
        </Cited>
      ))}
      {faults.map(({ record, problem }, index) => (
        <Cited claim={{ text: problem, cites: [record] }}>
          <p class="label">
            <Link to={memberAddress('synthesis-verification', anchors.fault(index))}>Record fault {index + 1}</Link>,
            found by the synthesis judge after the records had closed
          </p>
        </Cited>
      ))}
      <Limits judgment="profile-verification" />
      <Limits judgment="synthesis-verification" />
    </Section>
  );
}
