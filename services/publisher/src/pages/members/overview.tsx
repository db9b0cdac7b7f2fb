import type { VNode } from 'preact';
import { memberAddress, SEARCH } from '../addresses';
import { Cite, Cited } from '../parts/cite';
import { Frame, Opening, Section } from '../parts/frame';
import { Authors } from '../parts/member';
import { Link, useReview } from '../parts/place';
import { Table } from '../parts/table';
import { Words } from '../parts/text';
import { SEVERITIES } from '../passages';
import { counted, figure, moment, shortId } from '../wording';

export function OverviewPage(): VNode {
  const { overview } = useReview();
  const { title, description, identity } = overview;
  return (
    <Frame title={title}>
      <Opening kicker={`Review of ${identity.repository}`} heading={<Words text={title} />}>
        <p class="byline">
          {identity.method.title} · commit <code>{shortId(identity.commit)}</code> · {overview.disposition} ·{' '}
          {moment(identity.finished_at)}
        </p>
      </Opening>
      <div class="lede">
        <Cited claim={description} />
      </div>
      <WayIn />
      <p class="notice">{overview.notice}</p>
      <Members />
      <Amendments />
      <Checks />
      <Identity />
    </Frame>
  );
}

function WayIn(): VNode {
  const { members, resolver, citedFiles } = useReview();
  const { findings } = members.synthesis;
  const tallies = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? [`${length} ${severity}`] : [];
  });
  return (
    <div class="way-in">
      <Link to={memberAddress('synthesis')} class="first">
        <b>Read the synthesis</b> {counted(findings.length, 'finding')}
        {tallies.length > 0 && `: ${tallies.join(', ')}`}
      </Link>
      <Link to={SEARCH}>
        <b>Search the evidence</b> {counted(resolver.records.length, 'record')} from {counted(citedFiles.size, 'file')}
      </Link>
    </div>
  );
}

function Members(): VNode {
  const rows = useReview().chapters.map(({ member, name, about, extent }) => [
    <>
      <Link to={memberAddress(member)}>{name}</Link> <small>{about}</small>
    </>,
    <span class="unbroken">{extent}</span>,
    <Authors member={member} />,
  ]);
  return (
    <Section id="members" heading="Members">
      <Table columns={['Member', 'Holds', 'Written by']} rows={rows} />
    </Section>
  );
}

function Amendments(): VNode {
  const rows = useReview().overview.amendments.map(({ record, kind, entry }) => [
    <Cite id={record} titled />,
    <span class="unbroken">
      {kind} in <Cite id={entry} />
    </span>,
  ]);
  const note =
    rows.length > 0
      ? 'Reports are published as their analysts wrote them. These records are marked wherever they are cited.'
      : 'The reconciliation amended no record, and left none in dispute.';
  return (
    <Section id="amendments" heading="Amendment index" note={note}>
      <Table columns={['Record', 'Amendment']} rows={rows} />
    </Section>
  );
}

function Checks(): VNode {
  const rows = useReview().overview.checks.map(({ check, shows, examined }) => [
    <span class="unbroken">{check}</span>,
    `${shows}.`,
    figure(examined),
  ]);
  return (
    <Section id="checks" heading="What code checked" note="Each of these ran on the finished members, and passed.">
      <Table columns={['Check', 'What it shows', 'Examined']} rows={rows} class="figures" />
    </Section>
  );
}

function Identity(): VNode {
  const { id, overview } = useReview();
  const { repository, commit, since, method, files, run, started_at, finished_at } = overview.identity;
  const facts = Object.entries({
    Repository: repository,
    Commit: <code>{commit}</code>,
    'Dwells on changes since': since && <code>{since}</code>,
    Disposition: <Link to={memberAddress('scope')}>{overview.disposition}</Link>,
    Files: `${figure(files.readable)} readable, and ${figure(files.listed_only)} only listed`,
    Method: `${method.title} (${method.name}, ${method.origin === 'built-in' ? 'built in' : 'from the repository'})`,
    "Method's digest": <code>{method.digest}</code>,
    Started: moment(started_at),
    Finished: moment(finished_at),
    Run: <code>{run}</code>,
    Review: <code>{id}</code>,
  });
  return (
    <Section id="identity" heading="Identity">
      <dl class="facts">{facts.map(([name, value]) => value && [<dt>{name}</dt>, <dd>{value}</dd>])}</dl>
    </Section>
  );
}
