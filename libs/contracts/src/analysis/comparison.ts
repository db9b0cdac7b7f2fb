import { z } from 'zod';
import { reviewId } from './draft';

const mark = z.object({ kind: z.string(), by: z.string().nullable(), text: z.string() });

/** A record, an entry of the reconciliation or a limit. `current` are the records that supersede it. */
const cited = z.object({
  id: z.string(),
  title: z.string(),
  status: z.string().nullable(),
  marks: z.array(mark),
  current: z.array(z.string()),
});

/** Profiles side by side. Each axis has one place in `values` for each review, null if its method does not ask. */
export const comparison = z.object({
  reviews: z.array(
    z.object({
      review: reviewId,
      repository: z.string(),
      commit: z.string(),
      method: z.string(),
      title: z.string(),
      /** Those of the profile's judge. */
      limits: z.array(z.string()),
    }),
  ),
  axes: z.array(
    z.object({
      axis: z.string(),
      question: z.string(),
      /** Whether two reviews determined different values. */
      differs: z.boolean(),
      values: z.array(z.object({ value: z.string(), text: z.string(), cites: z.array(cited) }).nullable()),
    }),
  ),
  notices: z.array(z.string()),
});
export type Comparison = z.infer<typeof comparison>;
