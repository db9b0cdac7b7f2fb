import type { VNode } from 'preact';
import { useScene } from '../frame/scene';
import { Card, Table } from '../parts/layout';
import { Empty, Loaded } from '../parts/loaded';
import { Age, Badge, Commit } from '../parts/words';
import { call, onGateway } from '../server/calls';
import { useReading } from '../server/reading';

const LATEST = 5;

export function Reviews(): VNode {
  const { repository } = useScene();
  const listed = useReading([], (signal) => call('reviews', { repository, limit: LATEST }, signal), { everyMs: 8000 });
  const all = Boolean(listed.data?.total) && <a href={onGateway(`/reviews/${repository}/`)}>All reviews</a>;
  return (
    <Card title="Reviews" aside={all}>
      <Loaded reading={listed}>
        {({ reviews }) =>
          reviews.length === 0 ? (
            <Empty>None has been published.</Empty>
          ) : (
            <Table of="Reviews" heads={['Review', 'About', 'Commit', 'Published#']}>
              {reviews.map(({ review, path, title, description, commit, current, published_at }) => (
                <tr key={review}>
                  <td class="short">
                    <a href={onGateway(path)}>{title}</a>
                  </td>
                  <td class="long muted">{description}</td>
                  <td>
                    <Commit id={commit} /> {current && <Badge tone="good">current</Badge>}
                  </td>
                  <td class="amount muted">
                    <Age at={published_at} /> ago
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Loaded>
    </Card>
  );
}
