import { createHash } from 'node:crypto';
import { STYLES } from './assets';

/** The lists of reviews lie outside any site, so they carry the styles within them. */
const STYLES_HASH = `'sha256-${createHash('sha256').update(STYLES).digest('base64')}'`;

function policyFor(own: string): string {
  return `default-src 'none'; script-src ${own}; style-src ${own} ${STYLES_HASH}; img-src data:; base-uri 'none'; form-action 'none'`;
}

export const PAGE_POLICY = `${policyFor("'self'")}; frame-ancestors 'none'`;

/** Each page repeats the policy, since a folder sends no headers. Whether a file is `'self'` is up to the browser. */
export const EMBEDDED_POLICY = policyFor("'self' file:");
