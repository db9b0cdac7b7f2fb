import type { Authority, Gated, Output } from '@landfall/contracts';
import { shortId, someOf } from '@landfall/contracts/plain';
import type { VNode } from 'preact';
import { useScene } from '../frame/scene';
import { Card, Facts, Heading, Table } from '../parts/layout';
import { Loaded } from '../parts/loaded';
import { Badge, Commit, EffortLink, RunLink } from '../parts/words';
import { call } from '../server/calls';
import { useReading } from '../server/reading';
import { moment } from '../text/amounts';

export function LandingView(): VNode {
  const { repository, query } = useScene();
  const { commit = '' } = query;
  const reading = useReading([commit], (signal) => call('proof', { repository, commit }, signal), {
    until: ({ note }) => note === 'written',
    everyMs: 2000,
  });
  return <Loaded reading={reading}>{(data) => <Landing {...data} signer={data.key} />}</Loaded>;
}

function Landing({ landing, proof, note, signer }: Omit<Output<'proof'>, 'key'> & { signer: string }): VNode {
  const { effort, agent, commit, submitted, gated, authority, landed_at } = landing;
  return (
    <>
      <Heading title={`Proof of ${shortId(commit)}`} aside={<Badge tone="good">Landed</Badge>} />
      <div class="card">
        <Facts
          of={{
            Effort: <EffortLink name={effort} />,
            Agent: agent,
            Landed: (
              <>
                {moment(landed_at)}, as <code>{commit}</code>
              </>
            ),
            Submitted: <code>{submitted}</code>,
            Authority: authorityOf(authority),
            'Signed note': (
              <>
                {note === 'written' ? 'On the upstream' : 'Not on the upstream yet'}. The Proof was signed by the key{' '}
                <code>{signer}</code>
              </>
            ),
            'Check it yourself': <code>landfall verify {shortId(commit)}</code>,
          }}
        />
      </div>
      <Judgments {...landing} />
      <Passes title="The gate that let it land" {...gated} />
      <Passes title="Its author's own gate" {...proof} />
    </>
  );
}

function authorityOf(authority: Authority): string {
  if (authority.kind === 'grant') return `The standing grant ${someOf(authority.patterns, 10)}`;
  const { kind, by, at, relayed } = authority;
  return `${relayed ? "An owner's consent, relayed" : kind === 'approval' ? 'Approved' : 'Confirmed'} by ${by}, ${moment(at)}`;
}

function Judgments({ conclusions, variances }: Output<'proof'>['landing']): VNode | null {
  if (conclusions.length === 0) return null;
  return (
    <Card title="Conclusions">
      <Table of="Conclusions" heads={['Checkpoint', 'Verdict', 'Judge', 'Reason', 'Variance']}>
        {conclusions.map(({ checkpoint, subject, verdict, by, why }) => {
          const variance = variances.find((each) => each.subject === subject);
          return (
            <tr key={subject}>
              <td>
                <code>{checkpoint}</code>
              </td>
              <td>
                <Badge tone={verdict === 'met' ? 'good' : 'due'}>{verdict}</Badge>
              </td>
              <td class="short">{by}</td>
              <td class="long">{why}</td>
              <td class="short">{variance && `${variance.relayed ? 'Relayed' : 'Granted'} by ${variance.by}`}</td>
            </tr>
          );
        })}
      </Table>
    </Card>
  );
}

function Passes({ title, commit, tree, results }: Gated & { title: string }): VNode {
  return (
    <Card
      title={title}
      aside={
        <span class="muted">
          commit <Commit id={commit} />, tree <Commit id={tree} />
        </span>
      }
    >
      <Table of={title} heads={['Job', 'Command', 'Key', 'Passed#']}>
        {results.map(({ job, run, command, key, finished_at }) => (
          <tr key={job}>
            <td>
              <RunLink job={job} run={run} state="passed" />
            </td>
            <td class="long">
              <code>{command}</code>
            </td>
            <td>
              <Commit id={key} />
            </td>
            <td class="amount muted">{moment(finished_at)}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
