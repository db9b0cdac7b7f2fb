import { everyPage } from '../server/pages';
import { type Reply, shown } from '../terminal/reply';
import { headline, paint, table } from '../terminal/style';
import { administerIn, type RepoOption } from './administer';
import { readHidden } from './hidden-input';

export async function setSecret(name: string, options: RepoOption): Promise<Reply> {
  const set = await administerIn(options, async (admin, repository) => {
    const secret = await readHidden(`The value of ${name}`);
    return secret.ok ? admin.call('admin.secrets.set', { repository, name, secret: secret.data }) : secret;
  });
  return shown(set, (data) => [
    headline(`Stored ${paint.bold(data.name)}, for the jobs that name it under secrets in the trunk's landfall.toml.`),
  ]);
}

export async function listSecrets(options: RepoOption): Promise<Reply> {
  const listed = await administerIn(options, (admin, repository) =>
    everyPage('secrets', (page) => admin.call('admin.secrets', { repository, ...page })),
  );
  return shown(listed, ({ secrets }) =>
    table(
      secrets.map(({ name, set_by, set_at }) => [name, set_by, set_at]),
      ['NAME', 'SET BY', 'AT'],
    ),
  );
}

export async function removeSecret(name: string, options: RepoOption): Promise<Reply> {
  const removed = await administerIn(options, (admin, repository) =>
    admin.call('admin.secrets.remove', { repository, name }),
  );
  return shown(removed, (data) => [headline(`Deleted ${paint.bold(data.name)}.`)]);
}
