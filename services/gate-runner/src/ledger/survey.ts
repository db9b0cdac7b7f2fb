import { breathe, look, namesIn, type RawPath } from './disk';
import { entryOf, type Folder, holdsSetupOutput, isFolder, isUntouched, stamp } from './entry';

export interface Findings {
  /** The tree now has a path where setup had put something. */
  overlapsSetup: boolean;
  /** A `.gitattributes` came, went or changed. */
  attributesChanged: boolean;
}

/** Enters what a checkout has just done. Git replaces files and never edits them, so only changed folders are read. */
export async function survey(folder: Folder, path: RawPath, findings: Findings): Promise<void> {
  const now = look(path);
  if (!isUntouched(folder, now)) {
    reread(folder, path, findings);
    stamp(folder, now);
  }
  await breathe();
  for (const [name, entry] of folder.children) {
    if (isFolder(entry)) await survey(entry, `${path}/${name}`, findings);
  }
}

function reread(folder: Folder, path: RawPath, findings: Findings): void {
  const present = new Set(namesIn(path));
  for (const name of new Set([...folder.children.keys(), ...present])) {
    const known = folder.children.get(name);
    const now = present.has(name) ? look(`${path}/${name}`) : undefined;
    if (known && (isFolder(known) ? now?.isDirectory() : isUntouched(known, now))) continue;
    findings.overlapsSetup ||= known ? holdsSetupOutput(known) : folder.origin === 'setup';
    findings.attributesChanged ||= name === '.gitattributes';
    if (now) folder.children.set(name, entryOf('tree', now));
    else folder.children.delete(name);
  }
}
