import type { Actor, Answer, Input, OperationName } from '@landfall/contracts';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Overview } from '../server/overview';
import type { Query, ViewName } from './address';

/** What every view is given. */
export interface Scene {
  me: Actor;
  /** The session is an owner's. Others see the same things, and no way to act. */
  decides: boolean;
  repository: string;
  overview: Overview;
  query: Query;
  linkTo: (view: ViewName, query?: Query) => string;
  /** Makes a call for the owner, and tells them `done` or why not. */
  act: <Name extends OperationName>(name: Name, input: Input<Name>, done: string) => Answer<Name>;
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export function useScene(): Scene {
  return useContext(SceneContext) as Scene;
}
