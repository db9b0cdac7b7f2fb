import { Messenger, Stopping, TopicChanges } from '@landfall/platform';
import { Injectable } from '@nestjs/common';

@Injectable()
export class Changes extends TopicChanges {
  constructor(messenger: Messenger, stopping: Stopping) {
    super('landing.changed', messenger, stopping.signal);
  }
}
