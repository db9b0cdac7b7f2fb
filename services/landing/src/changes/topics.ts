import type { Run } from '../runs/run.entity';

/** What a signal can be about. The first four wake a pass over one repository; the rest wake callers that wait. */
export const topics = {
  line: (repository: string): string => `line:${repository}`,
  gates: (repository: string): string => `gates:${repository}`,
  notes: (repository: string): string => `notes:${repository}`,
  answers: (repository: string): string => `answers:${repository}`,
  noted: (repository: string): string => `noted:${repository}`,
  progress: (repository: string): string => `progress:${repository}`,
  effort: (id: number): string => `effort:${id}`,
  unwanted: (run: number): string => `unwanted:${run}`,
  claimable: 'claimable',
};

/** Whoever wanted the run. A result that is of use to someone else reaches them at their next pass. */
export function topicsOfRun({
  repository,
  lineRank,
  forAuthor,
}: Pick<Run, 'repository' | 'lineRank' | 'forAuthor'>): string[] {
  const askers = [lineRank !== null && topics.line(repository), forAuthor && topics.gates(repository)];
  return [topics.progress(repository), ...askers.filter((topic) => topic !== false)];
}
