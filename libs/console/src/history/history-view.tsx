import type { EndedSubmission } from '@landfall/contracts';
import type { VNode } from 'preact';
import { wholeIn } from '../frame/address';
import { useScene } from '../frame/scene';
import { Heading, ROWS_A_PAGE, Table } from '../parts/layout';
import { Empty, Loaded } from '../parts/loaded';
import { Age, Badge, Commit, EffortLink } from '../parts/words';
import { call } from '../server/calls';
import { useReading } from '../server/reading';
import { duration } from '../text/amounts';
import { ENDING_TONES } from './endings';

export function HistoryView(): VNode {
  const { repository, overview, query, linkTo } = useScene();
  const before = wholeIn(query.before);
  const history = useReading(
    [before],
    (signal) => call('history', { repository, before, limit: ROWS_A_PAGE }, signal),
    {
      mark: before ? undefined : overview.mark,
      restMs: 1000,
    },
  );
  const older = history.data?.next_before;
  return (
    <>
      <Heading title="History" aside="Every submission that has left the line.">
        {before && <a href={linkTo('history')}>Latest</a>}
        {older && <a href={linkTo('history', { before: String(older) })}>Older</a>}
      </Heading>
      <div class="card">
        <Loaded reading={history}>
          {({ endings }) =>
            endings.length === 0 ? (
              <Empty>Nothing has landed yet.</Empty>
            ) : (
              <Table of="Past submissions" heads={['Effort', 'Agent', 'Outcome', 'Detail', 'Waited#', 'Ended#']}>
                {endings.map((ending) => (
                  <EndingRow key={ending.id} {...ending} />
                ))}
              </Table>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

function EndingRow({ effort, agent, state, landed_as, message, run, waited_ms, ended_at }: EndedSubmission): VNode {
  const { linkTo } = useScene();
  return (
    <tr>
      <td>
        <EffortLink name={effort} />
      </td>
      <td class="short">{agent}</td>
      <td>
        <Badge tone={ENDING_TONES[state]}>{state}</Badge>
      </td>
      <td class="long muted">
        {landed_as ? (
          <a href={linkTo('landing', { commit: landed_as })}>
            Proof of <Commit id={landed_as} />
          </a>
        ) : (
          (message ?? 'It changed nothing, and so needed no commit.')
        )}{' '}
        {run && <a href={linkTo('run', { id: String(run) })}>Read the log</a>}
      </td>
      <td class="amount">{duration(waited_ms)}</td>
      <td class="amount muted">
        <Age at={ended_at} /> ago
      </td>
    </tr>
  );
}
