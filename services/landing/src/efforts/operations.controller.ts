import { type Answer, type Call, type Refusal, refuse, shortId, step, succeed } from '@landfall/contracts';
import { Handles } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { type Gate, isOpen } from '../gates/gate.entity';
import { Gates } from '../gates/gates.service';
import { Submissions } from '../line/submissions.service';
import type { Effort } from './effort.entity';
import { Efforts } from './efforts.service';
import { Waiting } from './waiting.service';

/** What an agent can do about an operation that is already under way. */
@Controller()
export class OperationsController {
  constructor(
    private readonly efforts: Efforts,
    private readonly gates: Gates,
    private readonly submissions: Submissions,
    private readonly waiting: Waiting,
  ) {}

  @Handles('await')
  async await(call: Call<'await'>): Answer<'await'> {
    const found = await this.efforts.actOn(call);
    if (!found.ok) return found;
    const effort = found.data;
    const { operation = effort.operation, commit, checkout } = call.input;
    const submission = operation === 'accept' ? await this.submissions.latest(effort, commit) : undefined;
    if (submission) return this.waiting.forSubmission(effort, submission, call.input);
    const gate = operation === 'done' ? await this.gates.latest(effort, commit) : undefined;
    if (!gate)
      return refuse('not_found', `${effort.name} has no operation to wait for.`, [
        step(['status'], 'for the next step'),
      ]);
    if (checkout?.clean && checkout.head === gate.commit) await this.gates.confirm(effort, gate);
    else if (checkout && isOpen(gate)) await this.gates.stop(gate, 'failed', treeChanged(gate, checkout.head));
    return this.waiting.forGate(effort, gate, call.input);
  }

  @Handles('cancel')
  async cancel(call: Call<'cancel'>): Answer<'cancel'> {
    const found = await this.efforts.actOn(call);
    if (!found.ok) return found;
    const effort = found.data;
    const gate = await this.cancelGate(effort);
    if (gate)
      return succeed({ effort: effort.name, cancelled: 'done', commit: gate.commit }, [
        step(['done'], 'to gate again'),
      ]);
    const withdrawn = await this.submissions.withdraw(effort);
    if (!withdrawn.ok) return withdrawn;
    if (!withdrawn.data)
      return refuse('not_found', `${effort.name} has nothing running.`, [step(['status'], 'for the next step')]);
    return succeed({ effort: effort.name, cancelled: 'accept', commit: withdrawn.data.commit }, [
      step(['accept'], 'to submit again'),
    ]);
  }

  @Handles('drop')
  async drop(call: Call<'drop'>): Answer<'drop'> {
    const found = await this.efforts.actOn(call);
    if (!found.ok) return found;
    const withdrawn = await this.submissions.withdraw(found.data);
    if (!withdrawn.ok) return withdrawn;
    await this.cancelGate(found.data);
    await this.efforts.drop(found.data);
    return succeed({ effort: found.data.name });
  }

  @Handles('logs')
  async logs({ input }: Call<'logs'>): Answer<'logs'> {
    const effort = await this.efforts.find(input.repository, input.effort);
    return effort.ok ? succeed(await this.waiting.jobsOf(effort.data)) : effort;
  }

  private async cancelGate(effort: Effort): Promise<Gate | undefined> {
    const gate = await this.gates.latest(effort);
    if (!gate || !isOpen(gate)) return undefined;
    const message = `The gate on ${shortId(gate.commit)} was cancelled, and gave no Proof. The checkout is untouched.`;
    await this.gates.stop(gate, 'cancelled', refuse('cancelled', message, [step(['done'], 'to gate again')]));
    return gate;
  }
}

function treeChanged({ commit }: Gate, head: string): Refusal {
  const change = head === commit ? 'The checkout was edited' : `HEAD moved to ${shortId(head)}`;
  return refuse('tree_changed', `${change} while ${shortId(commit)} was being gated, so no Proof was recorded.`, [
    step(['done'], 'once the work is committed; jobs that passed on the same inputs will not run again'),
  ]);
}
