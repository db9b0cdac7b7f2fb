import type { Ledger, Serving } from '../oracle/ledger';
import { EFFORTS } from './run';

interface Aim {
  who: number;
  /** How many servings back to reach. An old receipt is quoted whatever has been said about it before. */
  age: number;
}

export function toAnswer(ledger: Ledger, aim: Aim): Required<Serving> | undefined {
  return inReach(ledger, aim)
    .filter(isComposed)
    .find(({ effort, composition }) => aim.age > 0 || !ledger.verdictOn(effort, composition.subject));
}

export function toConfirm(ledger: Ledger, aim: Aim): Serving | undefined {
  return inReach(ledger, aim)
    .filter(({ effort, composition }) => !composition || ledger.verdictOn(effort, composition.subject) === 'unmet')
    .find((serving) => aim.age > 0 || !ledger.hasConfirmed(serving));
}

export function isComposed(serving: Serving): serving is Required<Serving> {
  return serving.composition !== undefined;
}

/** One serving of each effort, beginning with the chosen one, so that few commands find nothing to do. */
function inReach({ servings }: Ledger, { who, age }: Aim): Serving[] {
  return [...EFFORTS.slice(who), ...EFFORTS.slice(0, who)].flatMap(
    (name) => servings.filter(({ effort }) => effort === name).at(-1 - age) ?? [],
  );
}
