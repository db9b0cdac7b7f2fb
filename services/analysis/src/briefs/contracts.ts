import type { WorkerRole } from '@landfall/contracts';
import { analystContract } from '../methods/method';
import type { Step } from '../plan/step';

/** The contracts that a role is served, in the order of reading, and no others. */
export function contractsFor({ role, analyst }: Step, analysts: string[]): string[] {
  const shared = ['source', 'records'];
  const reconciling = [...shared, 'report', ...analysts.map(analystContract), 'reconciliation'];
  const byRole: Record<WorkerRole, string[]> = {
    scope: ['source', 'scope', 'subject'],
    analyst: [...shared, 'report', analystContract(analyst ?? '')],
    reconciler: reconciling,
    'record-judge': [...reconciling, 'record-verification'],
    'profile-author': [...shared, 'profile'],
    'profile-judge': [...shared, 'profile', 'profile-verification'],
    'synthesis-author': [...shared, 'synthesis'],
    'synthesis-judge': [...shared, 'synthesis', 'synthesis-verification'],
    transfer: ['records', 'transfer'],
    landscape: ['records', 'landscape'],
  };
  return byRole[role];
}
