import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Outcome, refuse } from '@landfall/contracts';
import { Inject, Injectable } from '@nestjs/common';
import { type AnalysisSettings, SETTINGS } from '../settings';
import type { FrozenSource } from '../source/frozen-source';
import { type Contracts, contractsIn, type Method, METHOD_FILE, parseMethod } from './method';

const SHARED_FOLDER = 'contracts';
const REPOSITORY_FOLDER = '.landfall/methods';
/** A job carries its contracts in one message. */
const MOST_BYTES = 64 * 1024;

@Injectable()
export class Methods {
  constructor(@Inject(SETTINGS) private readonly settings: AnalysisSettings) {}

  async shared(): Promise<Contracts> {
    return contractsIn(await this.shipped(SHARED_FOLDER));
  }

  /** A built-in name always means the built-in method, so that the source cannot rewrite its own review's contracts. */
  async load(name: string, source: FrozenSource): Promise<Outcome<Method>> {
    const builtIn = (await readdir(this.settings.methods)).filter((folder) => folder !== SHARED_FOLDER);
    if (builtIn.includes(name)) return parseMethod(name, 'built-in', await this.shipped(name), await this.shared());

    const folder = `${REPOSITORY_FOLDER}/${name}`;
    const listed = source.under(folder).filter(({ path }) => /\.(md|toml)$/.test(path));
    if (!listed.some(({ path }) => path === `${folder}/${METHOD_FILE}`)) {
      const message = `There is no method ${name}. Choose ${builtIn.join(' or ')}, or land one as ${folder}/${METHOD_FILE}.`;
      return refuse('not_found', `${message} Nothing was started.`);
    }
    if (listed.reduce((sum, { bytes }) => sum + bytes, 0) > MOST_BYTES) {
      return refuse(
        'limit_exceeded',
        `The files of a method may be ${MOST_BYTES} bytes together. Nothing was started.`,
      );
    }
    const files = new Map<string, string>();
    for (const { path } of listed) {
      const text = await source.text(path);
      if (!text.ok) return refuse('invalid_config', `${text.error.message} A method's files must be UTF-8 text.`);
      files.set(path.slice(folder.length + 1), text.data);
    }
    return parseMethod(name, 'repository', files, await this.shared());
  }

  private async shipped(name: string): Promise<Map<string, string>> {
    const folder = join(this.settings.methods, name);
    const read = async (file: string): Promise<[string, string]> => [file, await readFile(join(folder, file), 'utf8')];
    return new Map(await Promise.all((await readdir(folder)).map(read)));
  }
}
