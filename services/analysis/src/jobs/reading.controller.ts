import { randomUUID } from 'node:crypto';
import {
  type Answer,
  type Call,
  type Outcome,
  refuse,
  someOf,
  sourceKeys,
  succeed,
  transferKey,
} from '@landfall/contracts';
import { Handles, ObjectStore, pageOf } from '@landfall/platform';
import { sourceLines } from '@landfall/reviews';
import { Controller } from '@nestjs/common';
import { Briefs } from '../briefs/briefs.service';
import type { Review } from '../runs/run';
import { entriesOf, tidied } from '../source/folders';
import type { FrozenSource } from '../source/frozen-source';
import { Sources } from '../source/sources.service';
import { numbered, textPageOf } from '../source/text-page';
import { Leases, type OnJob } from './leases.service';

/** All that a worker can see: its job's inputs, and the run's frozen source. */
@Controller()
export class ReadingController {
  constructor(
    private readonly leases: Leases,
    private readonly sources: Sources,
    private readonly briefs: Briefs,
    private readonly objects: ObjectStore,
  ) {}

  @Handles('analysis.ls')
  ls(call: Call<'analysis.ls'>): Answer<'analysis.ls'> {
    const { path, deep, offset, limit } = call.input;
    return this.withSource(call, (source) => {
      const all = entriesOf(source.under(path), tidied(path), deep ? Infinity : 1);
      if (all.length === 0 && tidied(path)) return refuse('not_found', `The source has nothing at ${path}.`);
      const entries = all.slice(offset, offset + limit);
      return succeed({ entries, ...pageOf(all.length, offset, entries.length) });
    });
  }

  @Handles('analysis.search')
  search(call: Call<'analysis.search'>): Answer<'analysis.search'> {
    const { offset, limit } = call.input;
    return this.withSource(call, async (source) => {
      const found = await source.search(call.input);
      if (!found.ok) return found;
      const matches = found.data.matches.slice(offset, offset + limit);
      // An empty last page would say that there are no more.
      if (matches.length === 0 && !found.data.whole)
        return refuse('limit_exceeded', 'The search matches too much text. Narrow it.');
      const more = offset + matches.length < found.data.matches.length || !found.data.whole;
      return succeed({ matches, next_offset: more ? offset + matches.length : null });
    });
  }

  @Handles('analysis.read')
  async read(call: Call<'analysis.read'>): Answer<'analysis.read'> {
    const { path, input: name, from, lines } = call.input;
    if ((path === undefined) === (name === undefined))
      return refuse('invalid_arguments', 'Name either a path or an input.');
    if (path !== undefined) {
      return this.withSource(call, async (source) => {
        const text = await source.text(tidied(path));
        return text.ok ? succeed(textPageOf(sourceLines(text.data), { from, lines, show: numbered })) : text;
      });
    }
    const held = await this.leases.renew(call);
    const inputs = held.ok ? await this.briefs.inputsOf(held.data) : held;
    if (!inputs.ok) return inputs;
    const input = inputs.data.find((each) => each.name === name);
    if (input) return succeed(textPageOf(input.lines, { from, lines }));
    return refuse(
      'not_found',
      `This job has no input ${name}. It has ${someOf(
        inputs.data.map((each) => each.name),
        Infinity,
      )}.`,
    );
  }

  @Handles('analysis.source')
  source(call: Call<'analysis.source'>): Answer<'analysis.source'> {
    return this.withSource(call, async ({ listing }, { id, repository }) => {
      const pack = transferKey(repository, randomUUID());
      await this.objects.put(pack, await this.sources.stored(sourceKeys(repository, id).pack));
      return succeed({ pack, tree: listing.tree });
    });
  }

  private async withSource<Data>(
    call: OnJob,
    use: (source: FrozenSource, run: Review) => Outcome<Data> | Promise<Outcome<Data>>,
  ): Promise<Outcome<Data>> {
    const held = await this.leases.renew(call);
    if (!held.ok) return held;
    const { run } = held.data;
    if (run.kind !== 'review')
      return refuse('invalid_arguments', `A ${run.kind} has no source. It rests on the records in its inputs.`);
    return use(await this.sources.of(run), run);
  }
}
