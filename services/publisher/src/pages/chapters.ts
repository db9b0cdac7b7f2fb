import { reportMember, type ReviewSet } from '@landfall/reviews';
import { counted } from './wording';

export const PARTS = ['Account', 'Evidence', 'Verification'] as const;

/** How a member is introduced to a reader. */
export interface Chapter {
  member: string;
  part: (typeof PARTS)[number];
  name: string;
  about: string;
  extent: string;
}

/** In the order of reading, which puts conclusions first. */
export function chaptersOf({ overview, members }: ReviewSet): Chapter[] {
  const { synthesis, profile, scope, reports, reconciliation } = members;
  const reportChapters = overview.identity.method.analysts.map(({ name, title }): Chapter => ({
    member: reportMember(name),
    part: 'Evidence',
    name: title,
    about: "An analyst's report: records, each with its source.",
    extent: counted(reports[name]?.records.length ?? 0, 'record'),
  }));
  return [
    {
      member: 'synthesis',
      part: 'Account',
      name: 'Synthesis',
      about: 'The findings, the account of the source, and its limitations.',
      extent: counted(synthesis.findings.length, 'finding'),
    },
    {
      member: 'profile',
      part: 'Account',
      name: 'Profile',
      about: "The method's fixed questions, each answered from a closed list.",
      extent: counted(profile.values.length, 'axis', 'axes'),
    },
    {
      member: 'scope',
      part: 'Evidence',
      name: 'Scope',
      about: 'What the source is, and where the analysts were sent.',
      extent: counted(scope.areas.length, 'area'),
    },
    ...reportChapters,
    {
      member: 'reconciliation',
      part: 'Evidence',
      name: 'Reconciliation',
      about: 'Where the reports amend or contradict one another.',
      extent: counted(reconciliation.entries.length, 'entry', 'entries'),
    },
    {
      member: 'record-verification',
      part: 'Verification',
      name: 'Record verification',
      about: "A judge's verdict on every record, read beside its source.",
      extent: counted(members['record-verification'].limits.length, 'limit'),
    },
    {
      member: 'profile-verification',
      part: 'Verification',
      name: 'Profile verification',
      about: "A judge's check of the profile against the records.",
      extent: counted(members['profile-verification'].limits.length, 'limit'),
    },
    {
      member: 'synthesis-verification',
      part: 'Verification',
      name: 'Synthesis verification',
      about: "A judge's check of the synthesis against the records.",
      extent: counted(members['synthesis-verification'].limits.length, 'limit'),
    },
  ];
}
