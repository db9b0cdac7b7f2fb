const NOBODY = 65534;

/** PostgreSQL refuses to run as root, so root runs it as nobody. Anyone else runs it as themselves. */
export const borrowedAccount = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
