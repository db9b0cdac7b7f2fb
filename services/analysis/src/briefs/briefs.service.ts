import { type Job, type Outcome, succeed } from '@landfall/contracts';
import { Database } from '@landfall/platform';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { attemptsLeft, type Held, leaseOf } from '../jobs/job';
import { publishedSchemaFor } from '../plan/answers';
import { checklistFor } from '../plan/checklist';
import { historyOf } from '../runs/progress';
import { Sources } from '../source/sources.service';
import { PAGE_CHARACTERS, textPageOf } from '../source/text-page';
import { Studies } from '../studies/studies.service';
import { contractsFor } from './contracts';
import { exampleFor } from './examples';
import { type Input, inputsFor } from './inputs';
import { taskFor } from './task';

/** Puts a job into words. Nothing of this is stored: it follows from the run's contracts and its accepted answers. */
@Injectable()
export class Briefs {
  private readonly remembered = new LRUCache<number, Input[]>({ max: 32, ttl: 3_600_000 });

  constructor(
    private readonly database: Database,
    private readonly sources: Sources,
    private readonly studies: Studies,
  ) {}

  async jobOf(held: Held): Promise<Outcome<Job>> {
    const { run, job } = held;
    const inputs = await this.inputsOf(held);
    if (!inputs.ok) return inputs;
    const history = await historyOf(this.database, run);
    const contracts = contractsFor(job, history.analysts);
    const texts = await this.database.sql<{ text: string }>`
      SELECT text FROM contracts WHERE run = ${run.id} AND name = ANY(${contracts}) ORDER BY array_position(${contracts}, name)`;
    const task = taskFor(job, run.kind === 'review' ? run : undefined);
    return succeed({
      ...{ id: held.claim.id, run: run.id, repository: run.repository, commit: run.commit },
      ...{ role: job.role, analyst: job.analyst, round: job.round },
      instructions: [task, ...texts.map(({ text }) => text.trim())].join('\n\n'),
      contracts,
      schema: publishedSchemaFor(job),
      example: exampleFor(job),
      inputs: firstPagesOf(inputs.data),
      checklist: checklistFor(job, history),
      attempts_left: attemptsLeft(job),
      lease: leaseOf(held),
    });
  }

  async inputsOf({ run, job }: Held): Promise<Outcome<Input[]>> {
    const known = this.remembered.get(job.id);
    if (known) return succeed(known);
    const inputs =
      run.kind === 'review'
        ? succeed(await inputsFor(job, run, await historyOf(this.database, run), await this.sources.of(run)))
        : await this.studies.inputsOf(run);
    if (inputs.ok) this.remembered.set(job.id, inputs.data);
    return inputs;
  }
}

/** The inputs share the room of half a page, which with the longest contracts still fits a message. */
function firstPagesOf(inputs: Input[]): Job['inputs'] {
  let room = PAGE_CHARACTERS / 2;
  return inputs.map(({ name, about, lines }) => {
    const page = textPageOf(lines, { characters: room });
    room -= page.text.length;
    return { name, about, ...page };
  });
}
