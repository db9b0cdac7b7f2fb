import { faultsOfPolicies, type Outcome, type Policies, type Policy, policyIn } from '@landfall/contracts';

/** Policies that have been checked. The registry does not start on any others. */
export class PolicyTable {
  constructor(private readonly policies: Policies) {
    const faults = faultsOfPolicies(policies);
    if (faults.length > 0) throw new Error(`The table of policies is unsound. ${faults.join(' ')}`);
  }

  of(verb: string): Outcome<Policy> {
    return policyIn(this.policies, verb);
  }
}
