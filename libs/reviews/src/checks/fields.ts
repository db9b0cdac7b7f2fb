/** No member is nested this deeply, so whatever lies below it is a fault of shape already. */
const DEEPEST = 8;

export interface Field {
  /** Such as `records[2].citations[0]`. */
  at: string;
  value: unknown;
}

/** What stands under these keys, at any depth. A list gives its items. It trusts nothing of the value's shape. */
export function fieldsIn(value: unknown, keys: string[], at = '', depth = 0): Field[] {
  if (typeof value !== 'object' || value === null || depth > DEEPEST) return [];
  return Object.entries(value).flatMap(([key, inner]: [string, unknown]) => {
    const place = Array.isArray(value) ? `${at}[${key}]` : at ? `${at}.${key}` : key;
    if (!keys.includes(key)) return fieldsIn(inner, keys, place, depth + 1);
    if (!Array.isArray(inner)) return [{ at: place, value: inner }];
    return inner.map((item: unknown, index) => ({ at: `${place}[${index}]`, value: item }));
  });
}

export function textsIn(value: unknown, keys: string[]): { at: string; text: string }[] {
  return fieldsIn(value, keys).flatMap(({ at, value: text }) => (typeof text === 'string' ? [{ at, text }] : []));
}
