import { expect, test } from '@jest/globals';
import { explore, SEED } from '../explore';
import { violations } from '../oracle/ledger';
import { deployWith, type Fault } from './plant';

/** Each fault is caught in the first run or so, and the rest are never played. */
const MOST_RUNS = 10;

test.concurrent.each<[string, string, Fault]>([
  [
    'a subject that leaves out the file’s content',
    violations.unjudged,
    {
      file: 'services/judgment/src/checkpoints/triggers.ts',
      sound: '[path, before?.mode, before?.id, after?.mode, after?.id]',
      faulty: '[path, before?.mode, after?.mode]',
    },
  ],
  [
    'an unmet conclusion that needs no owner',
    violations.unwaived,
    {
      file: 'services/landing/src/judging/weighing.ts',
      sound: 'if (unmet.length === 0) return [];',
      faulty: 'if (unmet.length === 0 || !given) return [];',
    },
  ],
  [
    'a copy that is forgotten and not deleted',
    violations.copiedTwice,
    {
      file: 'services/landing/src/retention/copies.service.ts',
      sound: 'await this.litter.discard(copy.key, database);',
      faulty: '',
    },
  ],
])(
  'the model catches %s',
  async (_, violation, fault) => {
    const deployment = await deployWith(fault);

    await expect(explore(deployment, SEED, MOST_RUNS).finally(() => deployment.stop())).rejects.toThrow(violation);
  },
  300_000,
);
