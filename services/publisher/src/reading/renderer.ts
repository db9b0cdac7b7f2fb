/** Loaded with the first page, so that the server's start does not pay for the templates and the highlighter. */
export function renderer(): Promise<typeof import('../site')> {
  return import('../site');
}
