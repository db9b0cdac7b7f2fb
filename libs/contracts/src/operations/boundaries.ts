import { z } from 'zod';
import { label } from '../names';
import { nothing, onEffort, type Operation } from './operation';

export const boundaryVerb = z.enum(['start', 'update', 'done', 'accept', 'drop']);
export type BoundaryVerb = z.infer<typeof boundaryVerb>;

const byAgent = { service: 'registry', role: 'agent', effect: 'lease' } as const;

/** The holder makes up the lease's id, so that a repeated call finds the same lease. */
const onLease = onEffort.extend({ lease: z.uuid() });
const held = z.object({ fence: z.number(), lease_ms: z.number() });

export const boundaryOperations = {
  'boundary.acquire': {
    summary: "Take an effort's boundary under a lease",
    ...byAgent,
    /** `process` is how a refused caller would find the holder, such as a process id and a host. */
    input: onLease.extend({ verb: boundaryVerb, process: label }),
    output: held,
  },
  'boundary.renew': { summary: 'Extend a lease', ...byAgent, input: onLease, output: held },
  'boundary.release': { summary: 'Give a lease up', ...byAgent, input: onLease, output: nothing },
} as const satisfies Record<string, Operation>;
