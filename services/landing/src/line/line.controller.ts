import { type Answer, type Call, hasRole, refuse, shortId, step, succeed } from '@landfall/contracts';
import { Database, Handles } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { Changes } from '../changes/changes.service';
import { topics } from '../changes/topics';
import { Efforts } from '../efforts/efforts.service';
import { Waiting } from '../efforts/waiting.service';
import { noticesOf } from '../repositories/notices';
import { Repositories } from '../repositories/repositories.service';
import { trunkOf } from '../repositories/repository.entity';
import { Boards } from './boards.service';
import { notProven } from './refusals';
import type { Approval, Submission } from './submission.entity';
import { Submissions } from './submissions.service';

@Controller()
export class LineController {
  constructor(
    private readonly database: Database,
    private readonly repositories: Repositories,
    private readonly efforts: Efforts,
    private readonly submissions: Submissions,
    private readonly boards: Boards,
    private readonly waiting: Waiting,
    private readonly changes: Changes,
  ) {}

  @Handles('accept')
  async accept(call: Call<'accept'>): Answer<'accept'> {
    const { actor, input } = call;
    if (input.confirmed && !hasRole(actor, 'owner')) {
      return refuse('forbidden', `Only an owner can confirm, and ${actor.name} is an agent. Nothing was submitted.`, [
        step(['accept'], 'to submit it for an owner to approve'),
      ]);
    }
    const effort = await this.efforts.actOn(call);
    if (!effort.ok) return effort.error.code === 'not_found' ? notProven(input.commit) : effort;
    const approval = input.confirmed ? approvalBy(actor.name, 'confirmed') : undefined;
    const submission = await this.submissions.submit(effort.data, { ...input, approval });
    return submission.ok ? this.waiting.forSubmission(effort.data, submission.data, input) : submission;
  }

  @Handles('withdraw')
  async withdraw(call: Call<'withdraw'>): Answer<'withdraw'> {
    const effort = await this.efforts.actOn(call);
    const withdrawn = effort.ok ? await this.submissions.withdraw(effort.data) : effort;
    if (!withdrawn.ok) return withdrawn;
    if (!withdrawn.data) {
      return refuse('not_found', `${call.input.effort} has no submission in the line.`, [
        step(['status'], 'to see where it stands'),
      ]);
    }
    return succeed({ effort: withdrawn.data.effort, commit: withdrawn.data.commit }, [
      step(['accept'], 'to submit it again'),
    ]);
  }

  @Handles('approve')
  async approve({ actor, input }: Call<'approve'>): Answer<'approve'> {
    const { repository, approvals } = input;
    const outcome = await this.database.transaction(async (transaction): Answer<'approve'> => {
      const live = await transaction.sql<Submission>`
        SELECT * FROM submissions
        WHERE repository = ${repository} AND ended_at IS NULL AND effort = ANY (${approvals.map(({ effort }) => effort)})
        ORDER BY id FOR UPDATE`;
      const chosen: Submission[] = [];
      for (const { effort, commit } of approvals) {
        const submission = live.find((each) => each.effort === effort);
        if (!submission?.commit.startsWith(commit)) {
          const cause = submission ? `now offers a different commit than ${shortId(commit)}` : 'has no submission';
          return refuse('not_found', `${effort} ${cause}. Nothing was approved.`, [
            step(['line'], 'to see what waits'),
          ]);
        }
        chosen.push(submission);
      }
      await this.submissions.approve(transaction, chosen, approvalBy(actor.name, 'approval'));
      return succeed({ approved: chosen.map(({ effort, commit }) => ({ effort, commit })) }, [
        step(['line'], 'to watch them land'),
      ]);
    });
    this.changes.announce(topics.line(repository));
    return outcome;
  }

  @Handles('line')
  async line({ input }: Call<'line'>): Answer<'line'> {
    const repository = await this.repositories.find(input.repository);
    if (!repository.ok) return repository;
    return succeed({
      trunk: trunkOf(repository.data),
      notices: await noticesOf(this.database, repository.data),
      ...(await this.boards.page(repository.data, input)),
    });
  }
}

function approvalBy(by: string, kind: Approval['kind']): Approval {
  return { kind, by, at: new Date().toISOString() };
}
