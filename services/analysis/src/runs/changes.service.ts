import { Messenger, Stopping, TopicChanges } from '@landfall/platform';
import { Injectable } from '@nestjs/common';

/** Few runs are under way at once, so all who wait on any of them share one topic. */
export const RUNS = 'runs';

@Injectable()
export class Changes extends TopicChanges {
  constructor(messenger: Messenger, stopping: Stopping) {
    super('analysis.changed', messenger, stopping.signal);
  }
}
