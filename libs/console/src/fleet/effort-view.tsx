import type { EffortView as Effort, JobView } from '@landfall/contracts';
import { isUnderWay } from '@landfall/contracts/plain';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useScene } from '../frame/scene';
import { Diff } from '../inbox/diff';
import { Reject } from '../inbox/reject';
import { Card, Facts, Heading, Table } from '../parts/layout';
import { Empty, Loaded } from '../parts/loaded';
import { Age, Badge, Commit, RUN_TONES, RunLink, Sentence } from '../parts/words';
import { call } from '../server/calls';
import { useReading } from '../server/reading';
import { duration } from '../text/amounts';
import { ACTIVITIES, activityOf } from './activity';
import { Journal } from './journal';

export function EffortView(): VNode {
  const { repository, overview, query } = useScene();
  const effort = query.name ?? '';
  const pace = { mark: overview.mark, everyMs: 5000, restMs: 1000 };
  const status = useReading([effort], (signal) => call('status', { repository, effort }, signal), pace);
  const logs = useReading([effort], (signal) => call('logs', { repository, effort }, signal), pace);
  const journal = useReading([effort], (signal) => call('progress', { repository, effort, limit: 10 }, signal), {
    everyMs: 5000,
  });
  return (
    <Loaded reading={status}>
      {({ effort: view }) =>
        view ? (
          <>
            <Standing view={view} />
            <div class="halves">
              <Card title="Jobs of its latest operation">
                <Loaded reading={logs}>{({ jobs }) => <Jobs jobs={jobs} />}</Loaded>
              </Card>
              <Card title="Latest commands">
                <Loaded reading={journal}>{({ operations }) => <Journal entries={operations} />}</Loaded>
              </Card>
            </div>
            {view.submission && <Submitted key={effort} effort={effort} submission={view.submission} />}
          </>
        ) : (
          <Empty>There is no open effort named {effort}. It may have been dropped.</Empty>
        )
      }
    </Loaded>
  );
}

function Standing({ view }: { view: Effort }): VNode {
  const { repository, decides, linkTo, act } = useScene();
  const { effort, agent, checkout, route, submission } = view;
  const [doing, summary] = activityOf(view);
  const [tone, title] = ACTIVITIES[doing];
  return (
    <>
      <Heading title={effort} aside={<Badge tone={tone}>{title}</Badge>}>
        {decides && submission?.state === 'queued' && (
          <button
            onClick={() =>
              void act('line.promote', { repository, effort }, `${effort} is as far forward as it may go.`)
            }
          >
            Move it forward
          </button>
        )}
        {doing === 'owner' && <a href={linkTo('inbox', { effort })}>Decide it in the inbox</a>}
        {submission?.landed_as && <a href={linkTo('landing', { commit: submission.landed_as })}>Read its Proof</a>}
      </Heading>
      <div class="card">
        <Facts
          of={{
            Latest: <Sentence text={summary} />,
            Agent: agent,
            Checkout: checkout && <code>{checkout}</code>,
            'Its next step': route !== 'none' && <code>landfall {route}</code>,
          }}
        />
      </div>
    </>
  );
}

/** It keeps to the commit that it first showed, until the reader asks for the next. */
function Submitted({ effort, submission }: { effort: string; submission: NonNullable<Effort['submission']> }): VNode {
  const { repository, decides, act } = useScene();
  const [commit, setCommit] = useState(submission.commit);
  const current = commit === submission.commit;
  const reject = (why: string): Promise<unknown> =>
    act('reject', { repository, effort, commit, why }, `Rejected ${effort}.`);
  const actions = (
    <div class="actions">
      {!current && <button onClick={() => setCommit(submission.commit)}>It was replaced. Show the new commit</button>}
      {current && decides && isUnderWay(submission.state) && <Reject effort={effort} reject={reject} />}
    </div>
  );
  return (
    <Card
      title={
        <>
          Submitted <Commit id={commit} />
        </>
      }
      aside={actions}
    >
      <Diff effort={effort} commit={commit} />
    </Card>
  );
}

function Jobs({ jobs }: { jobs: JobView[] }): VNode {
  if (jobs.length === 0) return <Empty>None.</Empty>;
  return (
    <Table of="Jobs" heads={['Job', 'State', 'Time#']}>
      {jobs.map((job) => (
        <tr key={job.job}>
          <td>
            <RunLink {...job} />
          </td>
          <td>
            <Badge tone={RUN_TONES[job.state]}>{job.reused ? `${job.state}, reused` : job.state}</Badge>
          </td>
          <td class="amount muted">
            {job.state === 'running' && job.started_at ? <Age at={job.started_at} /> : duration(job.duration_ms)}
          </td>
        </tr>
      ))}
    </Table>
  );
}
