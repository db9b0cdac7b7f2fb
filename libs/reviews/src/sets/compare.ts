import { type Comparison, UNDETERMINED } from '@landfall/contracts';
import type { Resolver } from '../resolver';
import type { ReviewSet } from './open';

type Value = Comparison['axes'][number]['values'][number];
type Cited = NonNullable<Value>['cites'][number];

/** Axes line up only if they have one id and one question, since two methods may use a name for different things. */
export function compareSets(sets: ReviewSet[]): Comparison {
  const methods = sets.map(({ overview }) => overview.identity.method);
  const asked = new Map(methods.flatMap(({ axes }) => axes).map((axis) => [`${axis.id} ${axis.question}`, axis]));
  const axes = [...asked.values()].map(({ id, question }) => {
    const values = sets.map((set) => valueOn(set, id, question));
    const determined = values.flatMap((each) => (each && each.value !== UNDETERMINED ? [each.value] : []));
    return { axis: id, question, differs: new Set(determined).size > 1, values };
  });
  const reviews = sets.map(({ id, overview: { identity, title }, members }) => ({
    review: id,
    repository: identity.repository,
    commit: identity.commit,
    method: identity.method.name,
    title,
    limits: members['profile-verification'].limits.map(({ text }) => text),
  }));
  const notices = new Set(methods.map(({ digest }) => digest)).size > 1 ? [DIFFERENT_METHODS] : [];
  return { reviews, axes, notices };
}

const DIFFERENT_METHODS =
  'These reviews followed different methods, or different versions of one. ' +
  'Values are side by side only where the question is the same, and may have been chosen from different lists.';

function valueOn({ overview, members, resolver }: ReviewSet, axis: string, question: string): Value {
  const asks = overview.identity.method.axes.some((each) => each.id === axis && each.question === question);
  const given = asks ? members.profile.values.find((each) => each.axis === axis) : undefined;
  return given ? { value: given.value, text: given.text, cites: given.cites.map((id) => cited(id, resolver)) } : null;
}

function cited(id: string, resolver: Resolver): Cited {
  const resolved = resolver.resolve(id);
  if (resolved?.kind === 'record') {
    const { title, status } = resolved.record;
    return { id, title, status, marks: resolved.marks, current: resolver.currentFor(id) };
  }
  const title = resolved?.kind === 'entry' ? resolved.entry.text : (resolved?.limit.text ?? '');
  return { id, title, status: null, marks: [], current: [] };
}
