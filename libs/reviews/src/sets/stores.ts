import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';

/** Where the files of one set lie. `list` gives all that is there, whether or not it belongs. */
export interface SetStore {
  list(): Promise<string[]>;
  read(file: string): Promise<Buffer | undefined>;
}

interface Objects {
  get(key: string): Promise<Readable | undefined>;
  list(folder: string): AsyncIterable<{ key: string }>;
}

export function setFolder(repository: string, id: string): string {
  return `reviews/${repository}/${id}`;
}

export function storedSet(objects: Objects, repository: string, id: string): SetStore {
  const folder = setFolder(repository, id);
  return {
    async list(): Promise<string[]> {
      const files: string[] = [];
      for await (const { key } of objects.list(folder)) files.push(key.slice(folder.length + 1));
      return files;
    },
    async read(file): Promise<Buffer | undefined> {
      const bytes = await objects.get(`${folder}/${file}`);
      return bytes && buffer(bytes);
    },
  };
}

export function setInMemory(files: ReadonlyMap<string, Buffer>): SetStore {
  return { list: () => Promise.resolve([...files.keys()]), read: (file) => Promise.resolve(files.get(file)) };
}
