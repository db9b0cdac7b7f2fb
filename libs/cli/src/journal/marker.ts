export const SESSION_VARIABLE = 'LANDFALL_SESSION';

const MARKER = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;

/** The session that this command was run in, if any. */
export function sessionMarker(): string | undefined {
  return MARKER.exec(process.env[SESSION_VARIABLE] ?? '')?.[0];
}
