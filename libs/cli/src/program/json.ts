/** The fields of a JSON object. Text that holds none, such as a damaged file, has no fields. */
export function fieldsOf(text = ''): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return {};
  }
}
