import {
  type Claim,
  type MethodOutline,
  type Profile,
  type Scope,
  type Synthesis,
  UNDETERMINED,
} from '@landfall/contracts';
import type { Evidence } from '@landfall/reviews';
import { Resolver } from '@landfall/reviews';
import { type Beside, entryLines, inline, recordLines } from './evidence-text';

export function scopeLines({ subject, areas, excluded }: Scope): string[] {
  const listed = (places: Scope['areas']): string[] =>
    places.map(({ path, about }) => `- ${inline(path)}: ${inline(about)}`);
  return [`Subject: ${inline(subject)}`, '', '## To read', ...listed(areas), '', '## Left out', ...listed(excluded)];
}

export function reportLines(evidence: Evidence, analyst: string, beside?: Beside): string[] {
  const records = new Resolver(evidence).records.filter((resolved) => resolved.analyst === analyst);
  return [
    `Coverage: ${inline(evidence.reports[analyst]?.coverage ?? '')}`,
    '',
    ...records.flatMap((each) => recordLines(each, beside)),
  ];
}

export function reconciliationLines({ reconciliation }: Evidence, beside?: Beside): string[] {
  const entries = reconciliation?.entries.flatMap((entry) => entryLines(entry, beside)) ?? [];
  return [`Summary: ${inline(reconciliation?.summary ?? '')}`, '', ...entries];
}

export function axisLines({ axes }: MethodOutline): string[] {
  return axes.flatMap(({ id, question, values }) => [
    `## ${id}: ${inline(question)}`,
    ...values.map(({ value, meaning }) => `- ${value}: ${inline(meaning)}`),
    `- ${UNDETERMINED}: The records do not settle it`,
    '',
  ]);
}

export function profileLines({ values }: Profile, prefix = ''): string[] {
  return values.flatMap((each) => [`## ${each.axis}: ${each.value}`, ...claimLines('Says', each, prefix), '']);
}

export function synthesisLines(
  { title, description, findings, sections, limitations }: Synthesis,
  prefix = '',
): string[] {
  const numberedClaims = (noun: string, claims: Claim[]): string[] =>
    claims.flatMap((claim, index) => claimLines(`${noun} ${index + 1}`, claim, prefix));
  return [
    `Title: ${inline(title)}`,
    ...claimLines('Description', description, prefix),
    ...findings.flatMap((finding, index) => [
      '',
      `## Finding ${index + 1} (${finding.severity}): ${inline(finding.title)}`,
      ...claimLines('Says', finding, prefix),
    ]),
    ...sections.flatMap(({ heading, claims }, index) => [
      '',
      `## Section ${index + 1}: ${inline(heading)}`,
      ...numberedClaims('Claim', claims),
    ]),
    ...['', '## Limitations', ...numberedClaims('Limitation', limitations)],
  ];
}

function claimLines(label: string, { text, cites }: Claim, prefix: string): string[] {
  return [`${label}: ${inline(text)}`, `  Cites: ${cites.map((id) => prefix + id).join(', ') || 'nothing'}`];
}
