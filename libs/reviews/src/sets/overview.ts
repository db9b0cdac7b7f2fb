import type { Claim, Draft, Identity, Scope } from '@landfall/contracts';
import { type Check, CHECKS, type Inspection } from '../checks/inspection';
import { type Amendment, Resolver } from '../resolver';
import { authoredMembers } from './manifest';

/** The one member that code writes. Of the others, it repeats only the synthesis's title and description. */
export interface Overview {
  identity: Identity;
  disposition: Scope['disposition'];
  title: string;
  description: Claim;
  members: { member: string; file: string }[];
  amendments: Amendment[];
  checks: { check: string; shows: string; examined: number }[];
  notice: string;
}

const NOTICE =
  'The three verifications are model assessments, and may be wrong. Code checked only what is listed here: ' +
  'that the members are well formed and lead to the source, and not that what they say is true.';

export function memberFile(member: string): string {
  return `${member}.json`;
}

export function writeOverview({ identity, members }: Draft, { counts }: Inspection): Overview {
  return {
    identity,
    disposition: members.scope.disposition,
    title: members.synthesis.title,
    description: members.synthesis.description,
    members: authoredMembers(identity.method).map((member) => ({ member, file: memberFile(member) })),
    amendments: new Resolver(members).amendments(),
    checks: Object.entries(CHECKS).flatMap(([check, shows]) => {
      const examined = counts.get(check as Check);
      return examined ? [{ check, shows, examined }] : [];
    }),
    notice: NOTICE,
  };
}
