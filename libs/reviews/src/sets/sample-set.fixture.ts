import type { Draft } from '@landfall/contracts';
import { sampleDraft } from '../sample.fixture';
import { assembleSet } from './assemble';
import { openSet, type ReviewSet } from './open';
import { setInMemory } from './stores';

/** The sample draft as a reader gets it. */
export async function sampleSet(change?: (draft: Draft) => void): Promise<ReviewSet> {
  const assembled = assembleSet(sampleDraft(change));
  const set = assembled.ok ? await openSet(setInMemory(assembled.data.files)) : assembled;
  if (!set.ok) throw new Error(set.error.message);
  return set.data;
}
