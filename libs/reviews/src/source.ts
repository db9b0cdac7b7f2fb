import { type Citation, citation } from '@landfall/contracts';
import { fieldsIn } from './checks/fields';

/** The lines of each cited file, by path. */
export type CitedSource = ReadonlyMap<string, string[]>;

/** Lines as git counts them, without their endings or a byte-order mark. */
export function sourceLines(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/** Each well-formed citation in a value of any shape, with its place. */
export function citationsIn(value: unknown): { at: string; cited: Citation }[] {
  return fieldsIn(value, ['citations']).flatMap(({ at, value: each }) => {
    const parsed = citation.safeParse(each);
    return parsed.success ? [{ at, cited: parsed.data }] : [];
  });
}

export function pathsCitedIn(value: unknown): string[] {
  return [...new Set(citationsIn(value).map(({ cited }) => cited.path))].sort();
}

/** The only way in which a quotation comes to be. */
export function cut(source: CitedSource, { path, from, to }: Citation): string[] {
  return source.get(path)?.slice(from - 1, to) ?? [];
}
