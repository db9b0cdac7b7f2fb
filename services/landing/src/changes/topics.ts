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

/** Everything that may turn on a run's state. */
export function topicsOfRun(repository: string): string[] {
  return [topics.line(repository), topics.gates(repository), topics.progress(repository)];
}
