import { type Answer, type Call, refuse, shortId, step, succeed } from '@landfall/contracts';
import { Database, Handles } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { Changes } from '../changes/changes.service';
import { topics } from '../changes/topics';
import type { Submission } from '../line/submission.entity';
import { Signer } from './signer.service';

@Controller()
export class NotesController {
  constructor(
    private readonly database: Database,
    private readonly signer: Signer,
    private readonly changes: Changes,
  ) {}

  @Handles('keys')
  async keys(): Answer<'keys'> {
    return succeed({ keys: await this.signer.publicKeys() });
  }

  @Handles('note')
  async note({ input }: Call<'note'>): Answer<'note'> {
    const { repository, commit } = input;
    const read = (): Promise<Submission[]> => this.database.sql<Submission>`
      SELECT effort, landed_as, note FROM submissions
      WHERE repository = ${repository} AND note IS NOT NULL AND (landed_as = ${commit} OR commit = ${commit})
      ORDER BY landed_as = ${commit} DESC LIMIT 1`;
    const [landing] = await this.changes.watch(
      [topics.noted(repository)],
      input.wait_ms,
      read,
      ([found]) => found?.note !== 'pending',
    );
    if (!landing?.landedAs)
      return refuse('not_found', `${shortId(commit)} was not landed by this server, so it has no note.`, [
        { command: 'git log --first-parent --grep=Landfall-Effort', why: 'to list the commits that it did land' },
      ]);
    if (landing.note === 'written') return succeed({ commit: landing.landedAs, effort: landing.effort });
    return refuse(
      'pending',
      `${shortId(commit)} has landed, but its note is not on the upstream yet. The server's log says why.`,
      [step(['verify', commit], 'to wait again')],
    );
  }
}
