import type { VNode } from 'preact';
import { sourceAddress } from '../addresses';
import { CiteRun } from '../parts/cite';
import { Frame, Opening } from '../parts/frame';
import { Link, useReview } from '../parts/place';
import { Table } from '../parts/table';
import { Path } from '../parts/text';
import { counted, figure } from '../wording';

export function FilesPage(): VNode {
  const { citedFiles, overview } = useReview();
  const rows = [...citedFiles.values()].map(({ path, number, lines, citations }) => [
    <Link to={sourceAddress(number)}>
      <Path path={path} />
    </Link>,
    <CiteRun ids={[...new Set(citations.map(({ by }) => by))]} />,
    figure(lines.length),
  ]);
  return (
    <Frame title="Cited files">
      <Opening kicker="Index" heading="Cited files">
        <p class="quiet">
          The review holds each file that it cites, whole: {figure(citedFiles.size)} of the commit's{' '}
          {counted(overview.identity.files.readable, 'readable file')}.
        </p>
      </Opening>
      <Table columns={['File', 'Cited by', 'Lines']} rows={rows} class="figures" />
    </Frame>
  );
}
