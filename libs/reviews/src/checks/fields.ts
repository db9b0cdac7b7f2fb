/** No member is nested this deeply, so whatever lies below it is a fault of shape already. */
const DEEPEST = 8;

export interface Field {
  /** Such as `records[2].citations[0]`. */
  at: string;
  key: string;
  value: unknown;
}

/** What stands under these keys, at any depth. A list gives its items. It trusts nothing of the value's shape. */
export function fieldsIn(value: unknown, keys: string[]): Field[] {
  return everyField(value).filter((field) => keys.includes(field.key) && !Array.isArray(field.value));
}

/** Every value inside another. The items of a list have the list's key. */
export function everyField(value: unknown, at = '', key = '', depth = 0): Field[] {
  if (typeof value !== 'object' || value === null || depth > DEEPEST) return [];
  return Object.entries(value).flatMap(([name, inner]: [string, unknown]) => {
    const field = Array.isArray(value)
      ? { at: `${at}[${name}]`, key, value: inner }
      : { at: at ? `${at}.${name}` : name, key: name, value: inner };
    return [field, ...everyField(inner, field.at, field.key, depth + 1)];
  });
}

export function textsIn(value: unknown, keys: string[]): { at: string; text: string }[] {
  return fieldsIn(value, keys).flatMap(({ at, value: text }) => (typeof text === 'string' ? [{ at, text }] : []));
}
