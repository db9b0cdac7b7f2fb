import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The same for every way of writing one upstream's address. Nothing if git would read it as a relative path. */
export function identityOf(address: string): string | undefined {
  if (address.startsWith('file:///')) return resolve(fileURLToPath(address));
  if (isAbsolute(address)) return resolve(address);
  const asUrl = /^\w[\w+]*:\/\/(?:[^/]*@)?([^/]+)\/(.+)$/;
  const asScp = /^(?:[^/:]*@)?([^/:]+):(?!:)\/?(.+)$/;
  const [, host, path] = asUrl.exec(address) ?? asScp.exec(address) ?? [];
  return host && path && `${host.toLowerCase()}/${path.replace(/(\.git)?\/*$/, '')}`;
}
