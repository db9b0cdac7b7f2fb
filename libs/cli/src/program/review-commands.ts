import type { Command } from 'commander';
import type { ReviewsOptions } from '../analysis/reviews';
import { declare, integer, type Runs } from './declaration';

const reviews = (): Promise<typeof import('../analysis/reviews')> => import('../analysis/reviews');
const handoffs = (): Promise<typeof import('../analysis/handoff')> => import('../analysis/handoff');

const REVIEW = '[REPOSITORY@]ID-PREFIX, [REPOSITORY@]latest, or a folder that handoff wrote';
const ONE_REVIEW = `${REVIEW} (default: this clone's current review)`;
const REPOSITORY = "the repository (default: this clone's)";

export function declareReviewCommands(analysis: Command, runs: Runs): void {
  declare(analysis, 'reviews', 'List the published reviews, with their addresses', 'landfall analysis reviews')
    .option('--repo <name>', REPOSITORY)
    .option('--offset <number>', 'pass over this many of the newest', integer(0))
    .action(runs(async (options: ReviewsOptions) => (await reviews()).listReviews(options)));

  declare(
    analysis,
    'handoff',
    "Verify a review's set, and write it to a folder",
    'landfall analysis handoff --out review',
  )
    .argument('[review]', ONE_REVIEW)
    .option('--out <dir>', 'a new or empty folder; without it, the set is only verified')
    .action(
      runs(async (review: string | undefined, { out }: { out?: string }) => (await handoffs()).handoff(review, out)),
    );

  declare(analysis, 'export', "Write a review's pages to a folder", 'landfall analysis export shop@latest --out site')
    .argument('[review]', ONE_REVIEW)
    .requiredOption('--out <dir>', 'a new or empty folder')
    .action(
      runs(async (review: string | undefined, { out }: { out: string }) => (await handoffs()).exportSite(review, out)),
    );

  declare(analysis, 'compare', 'Put the profiles of reviews side by side', 'landfall analysis compare 3f2a9c1 latest')
    .argument('<review...>', `two or more, each ${REVIEW}`)
    .option('--csv', 'print them as CSV')
    .action(
      runs(async (names: string[], options: { csv?: boolean }) =>
        (await import('../analysis/compare')).compare(names, options),
      ),
    );
}

export function declareSharingCommands(admin: Command, runs: Runs): void {
  const group = declare(
    admin,
    'reviews',
    "Choose who may read a repository's reviews",
    'landfall admin reviews private',
  );
  const summaries = {
    public: 'Let anyone read them, and the whole of every file that they cite',
    private: "Keep them to the repository's viewers",
  };
  for (const [choice, summary] of Object.entries(summaries)) {
    declare(group, choice, summary, `landfall admin reviews ${choice} --repo shop`)
      .option('--repo <name>', REPOSITORY)
      .action(runs(async ({ repo }: { repo?: string }) => (await reviews()).shareReviews(repo, choice === 'public')));
  }
}
