import type { Change, Upstream } from '../../harness/fleet';
import type { Ran } from '../shell';

/** An agent whose change is committed. */
export interface Author {
  /** Left out by a queue that asks nothing of an author beforehand. */
  prove?: () => Promise<unknown>;
  land(): Promise<Ran>;
}

/** A merge queue, on a new repository of its own. */
export interface Queue {
  upstream: Upstream;
  commit(change: Change): Promise<Author>;
}

export interface Contender {
  name: string;
  /** Nothing of the queue runs once `use` has ended, so the next contender has the machine to itself. */
  withQueue<Result>(gate: string, use: (queue: Queue) => Promise<Result>): Promise<Result>;
}
