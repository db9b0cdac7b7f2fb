import type { PointView } from '@landfall/contracts';
import type { Tone } from '../parts/words';

export const POINT_TONES: Record<PointView['state'], Tone> = {
  queued: 'plain',
  running: 'busy',
  green: 'good',
  red: 'bad',
};

export function captionOf({ state, purpose, jobs_passed, job_count }: PointView): string {
  if (state === 'green') return 'Green';
  if (state === 'red') return purpose === null ? 'Red' : 'Red, checking again';
  if (state === 'queued') return 'Next for a runner';
  if (purpose === 'search') return 'Searching for the red';
  if (purpose === 'confirm') return 'Checking without it';
  return job_count > 1 ? `Gating, ${jobs_passed} of ${job_count} passed` : 'Gating';
}
