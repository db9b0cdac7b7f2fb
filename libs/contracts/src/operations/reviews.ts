import { z } from 'zod';
import { comparison, reviewId, reviewListing, reviewRef } from '../analysis';
import { objectKey } from '../names';
import { inRepository, type Operation, page, paged } from './operation';

const reads = { service: 'publisher', role: 'viewer', effect: 'read' } as const;

const packs = {
  service: 'publisher',
  role: 'viewer',
  effect: 'lease',
  input: reviewRef,
  /** `archive` is a gzipped tar file. */
  output: z.object({ review: reviewId, archive: objectKey }),
} as const;

export const reviewOperations = {
  reviews: {
    summary: "List a repository's reviews, the current one first, and at most 25 at a time",
    ...reads,
    input: inRepository.extend(paged),
    output: z.object({ reviews: z.array(reviewListing.extend({ path: z.string() })), public: z.boolean(), ...page }),
  },
  'reviews.handoff': { summary: "Verify a review's set afresh, and have it packed to download by its key", ...packs },
  'reviews.export': { summary: "Have a review's pages and set packed, to download by its key", ...packs },
  'reviews.compare': {
    summary: 'Put the profiles of several reviews side by side',
    ...reads,
    input: z.strictObject({ reviews: z.array(reviewRef).min(2).max(12) }),
    output: comparison,
  },
  'admin.reviews.share': {
    summary: "Make a repository's reviews, with the whole of each file that they cite, public or private",
    service: 'publisher',
    role: 'admin',
    effect: 'mutation',
    input: inRepository.extend({ public: z.boolean() }),
    output: z.object({ repository: z.string(), public: z.boolean(), path: z.string() }),
  },
} as const satisfies Record<string, Operation>;
