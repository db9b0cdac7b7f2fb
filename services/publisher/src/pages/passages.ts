import type { Claim, Entry, Synthesis } from '@landfall/contracts';
import { JUDGMENTS, recordsOf, type ReviewSet } from '@landfall/reviews';
import { memberAddress } from './addresses';
import { ENTRIES, JUDGES } from './glossary';

/** Text that rests on records, with the place where it can be read. */
export interface Passage extends Claim {
  address: string;
  place: string;
  title?: string;
}

type Finding = Synthesis['findings'][number];

export const SEVERITIES: Finding['severity'][] = ['high', 'medium', 'low'];

export const anchors = {
  description: 'description',
  finding: (index: number) => `finding-${index + 1}`,
  section: (section: number) => `section-${section + 1}`,
  claim: (section: number, index: number) => `claim-${section + 1}-${index + 1}`,
  limitation: (index: number) => `limitation-${index + 1}`,
  fault: (index: number) => `fault-${index + 1}`,
  axis: (id: string) => `axis-${id}`,
};

/** The gravest first. Findings are numbered in this order. */
export function rankedFindings({ findings }: Synthesis): Finding[] {
  return SEVERITIES.flatMap((severity) => findings.filter((finding) => finding.severity === severity));
}

/** An entry cites the records that it amends or disputes, and then those that it puts in their place. */
export function claimOf(entry: Entry): Claim {
  return { text: entry.text, cites: [...recordsOf(entry), ...(entry.kind === 'superseded' ? entry.by : [])] };
}

/** Every passage of a set, for search and for a record's list of what cites it. */
export function passagesOf({ members, overview }: ReviewSet): Passage[] {
  const { synthesis, profile, reconciliation } = members;
  const inSynthesis = (claim: Claim, anchor: string, place: string): Passage => ({
    ...claim,
    address: memberAddress('synthesis', anchor),
    place,
  });
  return [
    inSynthesis(synthesis.description, anchors.description, 'Description'),
    ...rankedFindings(synthesis).map((each, index) =>
      inSynthesis(each, anchors.finding(index), `Finding ${index + 1}`),
    ),
    ...synthesis.sections.flatMap(({ heading, claims }, section) =>
      claims.map((claim, index) => ({
        ...inSynthesis(claim, anchors.claim(section, index), `Synthesis ${section + 1}.${index + 1}`),
        title: heading,
      })),
    ),
    ...synthesis.limitations.map((each, index) =>
      inSynthesis(each, anchors.limitation(index), `Limitation ${index + 1}`),
    ),
    ...profile.values.map(({ axis, value, text, cites }) => ({
      text,
      cites,
      address: memberAddress('profile', anchors.axis(axis)),
      place: 'Profile',
      title: `${overview.identity.method.axes.find(({ id }) => id === axis)?.question ?? axis} ${value}`,
    })),
    ...reconciliation.entries.map((entry) => ({
      ...claimOf(entry),
      address: memberAddress('reconciliation', entry.id),
      place: entry.id,
      title: ENTRIES[entry.kind],
    })),
    ...JUDGMENTS.flatMap((judgment) =>
      members[judgment].limits.map(({ id, text, records }) => ({
        text,
        cites: records,
        address: memberAddress(judgment, id),
        place: id,
        title: `Limit of the ${JUDGES[judgment]}`,
      })),
    ),
    ...members['synthesis-verification'].record_faults.map(({ record, problem }, index) => ({
      text: problem,
      cites: [record],
      address: memberAddress('synthesis-verification', anchors.fault(index)),
      place: `Record fault ${index + 1}`,
    })),
  ];
}
