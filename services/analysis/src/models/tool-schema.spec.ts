import { expect, test } from '@jest/globals';
import { search } from '@landfall/contracts';
import { z } from 'zod';
import { toolSchema } from './tool-schema';

test('patterns go, and a field of that name stays with its bounds', () => {
  expect(toolSchema(z.toJSONSchema(search.pick({ pattern: true, under: true })))).toEqual({
    type: 'object',
    properties: {
      pattern: { type: 'string', maxLength: 200, description: expect.any(String) },
      under: { type: 'string', minLength: 1, maxLength: 4096, description: expect.any(String) },
    },
    required: ['pattern'],
    additionalProperties: false,
  });
});
