import { readdir, readFile, stat } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Outcome, refuse, step } from '@landfall/contracts/plain';
import type { ReviewSet, SetStore } from '@landfall/reviews';
import { connect } from '../server/server';
import { reader } from './reader';
import { parseReviewName, reviewNamed } from './review-name';

/** A review from the server or from a folder. Either way, it is verified here. */
export async function loadReview(text: string | undefined): Promise<Outcome<ReviewSet>> {
  if (text === undefined || parseReviewName(text).ok) return fromServer(text);
  if ((await stat(text).catch(() => undefined))?.isDirectory())
    return (await reader()).openSet(setInFolder(resolve(text)));
  const forms = "A name is latest or at least 7 digits of an id, after REPOSITORY@ if it is not this clone's.";
  return refuse('invalid_arguments', `"${text}" is neither a folder nor the name of a review.\n${forms}`, [
    step(['analysis', 'reviews'], 'to see the reviews'),
  ]);
}

async function fromServer(text: string | undefined): Promise<Outcome<ReviewSet>> {
  const ref = await reviewNamed(text);
  if (!ref.ok) return ref;
  const server = connect();
  if (!server.ok) return server;
  const packed = await server.data.call('reviews.handoff', ref.data);
  if (!packed.ok) return packed;
  const archive = await server.data.download(packed.data.archive);
  if (!archive.ok) return archive;
  const { openSet, setInMemory, unpackFiles } = await reader();
  return openSet(setInMemory(await unpackFiles(await buffer(archive.data))), packed.data.review);
}

function setInFolder(folder: string): SetStore {
  return {
    async list(): Promise<string[]> {
      const entries = await readdir(folder, { recursive: true, withFileTypes: true });
      return entries.flatMap((each) => (each.isDirectory() ? [] : relative(folder, join(each.parentPath, each.name))));
    },
    /** Only a plain file: a pipe or a device in its place would never end. */
    async read(file): Promise<Buffer | undefined> {
      const path = join(folder, file);
      return (await stat(path).catch(() => undefined))?.isFile() ? readFile(path) : undefined;
    },
  };
}
