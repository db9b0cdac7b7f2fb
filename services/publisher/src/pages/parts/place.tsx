import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Review } from '../review';
import type { Highlighter } from '../source/highlighter';

/** The page that is being rendered. */
export interface Place {
  review: Review;
  address: string;
  highlighter: Highlighter;
}

export const Place = createContext<Place | undefined>(undefined);

export function usePlace(): Place {
  const place = useContext(Place);
  if (!place) throw new Error("A part of a review's page was rendered outside its site.");
  return place;
}

export function useReview(): Review {
  return usePlace().review;
}

/** Links are relative, so that a site works wherever it is put. */
export function useHref(to: string): string {
  return '../'.repeat(usePlace().address.split('/').length - 1) + to;
}

interface LinkProps {
  to: string;
  class?: string;
  title?: string;
  children: ComponentChildren;
}

export function Link({ to, ...attributes }: LinkProps): VNode {
  const here = usePlace().address === to;
  return <a href={useHref(to)} aria-current={here ? 'page' : undefined} {...attributes} />;
}
