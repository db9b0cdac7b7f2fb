import type { AnalysisSummary } from '@landfall/contracts';
import { count } from '@landfall/contracts/plain';
import type { VNode } from 'preact';
import { useScene } from '../frame/scene';
import { Card, Heading, Pager, ROWS_A_PAGE, Table, useOffset } from '../parts/layout';
import { Empty, Loaded } from '../parts/loaded';
import { Age, Badge, Commit } from '../parts/words';
import { call } from '../server/calls';
import { useReading } from '../server/reading';
import { AnalysisRun, ANALYSIS_TONES } from './analysis-run';
import { Reviews } from './reviews';

export function AnalysisView(): VNode {
  const { run } = useScene().query;
  return run ? <AnalysisRun run={run} /> : <Analyses />;
}

function Analyses(): VNode {
  const { repository } = useScene();
  const offset = useOffset();
  const listed = useReading(
    [offset],
    (signal) => call('analysis.runs', { repository, offset, limit: ROWS_A_PAGE }, signal),
    { everyMs: 4000 },
  );
  const schedule = listed.data?.schedule;
  return (
    <>
      <Heading title="Analysis" aside={schedule && `A run starts after every ${count(schedule.every, 'landing')}.`} />
      <Reviews />
      <Card title="Runs" aside={listed.data && <Pager total={listed.data.total} />}>
        <Loaded reading={listed}>
          {({ runs }) =>
            runs.length === 0 ? (
              <Empty>
                There has been no run. <code>landfall analysis start</code> begins one.
              </Empty>
            ) : (
              <Table of="Runs" heads={['Run', 'State', 'Commit', 'Started by', 'Began#']}>
                {runs.map((run) => (
                  <RunRow key={run.run} {...run} />
                ))}
              </Table>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}

function RunRow({ run, kind, method, state, commit, started_by, started_at }: AnalysisSummary): VNode {
  return (
    <tr>
      <td>
        <a class="name" href={useScene().linkTo('analysis', { run })}>
          {method ?? kind} {run.slice(0, 8)}
        </a>
      </td>
      <td>
        <Badge tone={ANALYSIS_TONES[state]}>{state}</Badge>
      </td>
      <td>{commit && <Commit id={commit} />}</td>
      <td class="short">{started_by}</td>
      <td class="amount muted">
        <Age at={started_at} /> ago
      </td>
    </tr>
  );
}
