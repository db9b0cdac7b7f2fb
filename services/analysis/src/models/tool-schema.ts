type Schema = Record<string, unknown>;

/**
 * A JSON Schema that every provider takes for a tool. Each compiles `pattern` in a dialect of its own, and OpenAI
 * refuses a whole request for one `\p{...}`, so patterns are left out. The service still checks them.
 */
export function toolSchema(schema: Schema): Schema {
  const { $schema, ...rest } = schema;
  return JSON.parse(JSON.stringify(rest), (key, value: unknown) => {
    // A property may be named `pattern`, and its schema is then an object.
    if (key === 'pattern' && typeof value === 'string') return undefined;
    if (key !== 'allOf' || !Array.isArray(value)) return value;
    const left = (value as Schema[]).filter((part) => Object.keys(part).some((keyword) => keyword !== 'type'));
    return left.length > 0 ? left : undefined;
  }) as Schema;
}
