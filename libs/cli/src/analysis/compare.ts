import { refuse, succeed } from '@landfall/contracts/plain';
import type { ReviewSet } from '@landfall/reviews';
import { type Reply, shown } from '../terminal/reply';
import { comparisonCsv, comparisonLines } from './comparison-views';
import { reader } from './reader';
import { loadReview } from './review-sets';

const MOST_REVIEWS = 12;

export async function compare(reviews: string[], { csv }: { csv?: boolean }): Promise<Reply> {
  if (reviews.length < 2 || reviews.length > MOST_REVIEWS) {
    return refuse('invalid_arguments', `Name from 2 to ${MOST_REVIEWS} reviews to compare.`);
  }
  const sets: ReviewSet[] = [];
  for (const review of reviews) {
    const set = await loadReview(review);
    if (!set.ok) return { ...set, error: { ...set.error, message: `${review}: ${set.error.message}` } };
    sets.push(set.data);
  }
  const comparison = (await reader()).compareSets(sets);
  if (!csv) return shown(succeed(comparison), comparisonLines);
  return shown(succeed({ ...comparison, csv: comparisonCsv(comparison) }), (data) => [data.csv.trimEnd()]);
}
