import { shareDeployments } from '../harness/story';

shareDeployments();

await import('../stories/analysis-loops.story');
await import('../stories/analysis-jobs.story');
