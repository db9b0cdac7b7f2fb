import { type Fault, type Outcome, type Refusal, succeed } from '@landfall/contracts';
import { z } from 'zod';
import { type Manifest, manifest as manifestSchema, MANIFEST_FILE, SET_FORMAT, sha256 } from './manifest';
import { notVerified } from './refusal';
import type { SetStore } from './stores';

export interface PinnedFiles {
  id: string;
  manifest: Manifest;
  files: Map<string, Buffer>;
}

export function refuseSet(faults: Fault[]): Refusal {
  return notVerified("The review's set does not verify, so none of it was used.", faults);
}

export function jsonIn(bytes: Buffer | undefined): unknown {
  try {
    return JSON.parse(String(bytes));
  } catch {
    return undefined;
  }
}

/** Every file of the store, if they are exactly those that its manifest pins. */
export async function readPinnedFiles(store: SetStore, id?: string): Promise<Outcome<PinnedFiles>> {
  const bytes = await store.read(MANIFEST_FILE);
  if (!bytes) return refuseManifest('It is missing.');
  if (id !== undefined && sha256(bytes) !== id) return refuseManifest("It does not hash to the review's id.");
  const manifest = manifestIn(bytes);
  if (!manifest.ok) return manifest;

  const pins = [...manifest.data.members, ...manifest.data.source];
  const files = new Map([[MANIFEST_FILE, bytes]]);
  const faults: Fault[] = [];
  for (const pin of pins) {
    const content = await store.read(pin.file);
    if (!content) faults.push({ at: pin.file, problem: 'It is missing.' });
    else if (sha256(content) !== pin.sha256) faults.push({ at: pin.file, problem: 'It has been altered.' });
    else files.set(pin.file, content);
  }
  const pinned = new Set([MANIFEST_FILE, ...pins.map(({ file }) => file)]);
  for (const at of await store.list()) if (!pinned.has(at)) faults.push({ at, problem: 'It is not in the manifest.' });
  return faults.length > 0 ? refuseSet(faults) : succeed({ id: sha256(bytes), manifest: manifest.data, files });
}

function manifestIn(bytes: Buffer): Outcome<Manifest> {
  const value = jsonIn(bytes);
  const format = z.object({ format: z.int() }).safeParse(value).data?.format ?? SET_FORMAT;
  if (format > SET_FORMAT) {
    return refuseManifest(`Its format is ${format}, and this Landfall reads up to ${SET_FORMAT}. Upgrade Landfall.`);
  }
  const parsed = manifestSchema.safeParse(value);
  return parsed.success ? succeed(parsed.data) : refuseManifest('It is not the manifest of a review.');
}

function refuseManifest(problem: string): Refusal {
  return refuseSet([{ at: MANIFEST_FILE, problem }]);
}
