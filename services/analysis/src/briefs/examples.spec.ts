import { expect, it } from '@jest/globals';
import { workerRole } from '@landfall/contracts';
import { publishedSchemaFor, schemaFor } from '../plan/answers';
import { stepOf } from '../plan/step';
import { exampleFor } from './examples';

const steps = workerRole.options.flatMap((role) => [stepOf(role, 1), stepOf(role, 2)]);

it.each(steps)("the example for $role in round $round fits that job's schema", (step) => {
  expect(schemaFor(step).safeParse(exampleFor(step)).error).toBeUndefined();
  expect(JSON.stringify(publishedSchemaFor(step))).not.toContain('\\p{');
});
