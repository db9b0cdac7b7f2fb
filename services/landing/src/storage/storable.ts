/** Postgres takes neither NUL nor half of a surrogate pair, and a job or a remote may print both. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

/** A value for a `jsonb` parameter. Left to itself, the driver would send an array as a Postgres array. */
export function json(value: unknown): string {
  return JSON.stringify(value, (_key, each: unknown) => (typeof each === 'string' ? storable(each) : each));
}
