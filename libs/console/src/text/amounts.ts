const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

/** In its one or two largest units. */
export function span(ms: number): string {
  const at = UNITS.findIndex(([, size]) => ms >= size);
  const [unit, size] = UNITS[at] ?? [];
  if (!unit) return `${Math.floor(Math.max(ms, 0) / 1000)}s`;
  const [lesser, lesserSize] = UNITS[at + 1] ?? ['s', 1000];
  const [whole, rest] = [Math.floor(ms / size), Math.floor((ms % size) / lesserSize)];
  return whole < 10 && rest > 0 ? `${whole}${unit} ${rest}${lesser}` : `${whole}${unit}`;
}

/** For something that has ended, where tenths of a second can matter. */
export function duration(ms: number | null): string {
  return ms === null ? '–' : ms < 9950 ? `${(ms / 1000).toFixed(1)}s` : span(Math.max(ms, 10_000));
}

const GROUPED = new Intl.NumberFormat('en');

export function number(amount: number): string {
  return GROUPED.format(amount);
}

export function moment(at: string): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

export function inWords(code: string): string {
  return code.replace(/[_-]/g, ' ');
}
