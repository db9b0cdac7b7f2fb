import type { AnalysisStatus } from '@landfall/contracts';
import { count, reviewPath } from '@landfall/contracts/plain';
import type { VNode } from 'preact';
import { Card, Facts, Heading, Table } from '../parts/layout';
import { Loaded } from '../parts/loaded';
import { Badge, Commit, Sentence, type Tone } from '../parts/words';
import { call, onGateway } from '../server/calls';
import { useReading } from '../server/reading';
import { inWords, moment, number } from '../text/amounts';

type State = (AnalysisStatus | AnalysisStatus['stages' | 'jobs'][number])['state'];

export const ANALYSIS_TONES: Record<State, Tone> = {
  ahead: 'plain',
  open: 'plain',
  dropped: 'plain',
  working: 'busy',
  claimed: 'busy',
  publishing: 'busy',
  done: 'good',
  accepted: 'good',
  published: 'good',
  answered: 'good',
  stopped: 'bad',
};

export function AnalysisRun({ run }: { run: string }): VNode {
  const status = useReading([run], (signal) => call('analysis.status', { run }, signal), {
    everyMs: 2000,
    until: ({ ended_at }) => ended_at !== null,
  });
  return <Loaded reading={status}>{(data) => <Status {...data} />}</Loaded>;
}

function Status(status: AnalysisStatus): VNode {
  const { run, repository, kind, method, state, stop, review, commit, stages, loops, waits_for, cost, caps } = status;
  return (
    <>
      <Heading
        title={`${method ?? kind} ${run.slice(0, 8)}`}
        aside={<Badge tone={ANALYSIS_TONES[state]}>{state}</Badge>}
      >
        {review && <a href={onGateway(reviewPath(repository, review))}>Read the review</a>}
      </Heading>
      {stop && (
        <p class="notice bad">
          <Sentence text={stop.message} />
        </p>
      )}
      <div class="card">
        <ol class="track" aria-label="Stages">
          {stages.map((each) => (
            <li key={each.stage} class={`stretch ${ANALYSIS_TONES[each.state]}`}>
              <strong>{inWords(each.stage)}</strong>
              <span class="rail">
                <i class="node" />
              </span>
              <span class="caption">{each.state}</span>
            </li>
          ))}
        </ol>
        <Facts
          of={{
            Question: status.study?.question,
            Commit: commit && <Commit id={commit} />,
            Started: `By ${status.started_by}, ${moment(status.started_at)}`,
            'Waits for': waits_for.join('; '),
            Corrections: loops.map(({ loop, corrections, most }) => `${loop} ${corrections} of ${most}`).join(', '),
            Spent: `${number(cost.calls)} of ${count(caps.calls, 'call')}, ${number(cost.input_tokens + cost.output_tokens)} of ${number(caps.tokens)} tokens`,
          }}
        />
      </div>
      <Blockers {...status} />
      <Jobs {...status} />
    </>
  );
}

function Blockers({ blockers }: AnalysisStatus): VNode | null {
  if (blockers.length === 0) return null;
  return (
    <Card title="Blockers">
      <Table of="Blockers" heads={['Blocker', 'Member', 'Problem']}>
        {blockers.map(({ id, member, problem }) => (
          <tr key={`${member} ${id}`}>
            <td>{id}</td>
            <td class="short">{member}</td>
            <td class="long">{problem}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function Jobs({ jobs }: AnalysisStatus): VNode {
  return (
    <Card title="Jobs">
      <Table of="Jobs" heads={['Role', 'State', 'Worker', 'Round#', 'Invalid answers#']}>
        {jobs.map(({ role, analyst, state, worker, round, invalid_answers }, at) => (
          <tr key={at}>
            <td class="short">{[inWords(role), analyst].filter(Boolean).join(': ')}</td>
            <td>
              <Badge tone={ANALYSIS_TONES[state]}>{state}</Badge>
            </td>
            <td class="short">{worker}</td>
            <td class="amount">{round}</td>
            <td class="amount">{invalid_answers}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
