import { CONFIG_FILE, refuse, someOf, step, succeed } from '@landfall/contracts/plain';
import { workingConfig } from '../checkout/working-config';
import { type Reply, shown } from '../terminal/reply';
import { paint, table } from '../terminal/style';
import { type ChildOptions, runInGroup } from './child';
import { withoutOwnersToken } from './inheritance';
import { findVenue, runAt } from './venue';

/** After an operator, arguments would be a command of their own. After a comment, they would be lost. */
const TAKES_NO_MORE = /[;&|]$|(^|\s)#.*$/;

export async function scripts(name: string | undefined, args: string[], options: ChildOptions): Promise<Reply> {
  const venue = await findVenue();
  if (!venue.ok) return venue;
  const config = await workingConfig(venue.data.path);
  if (!config.ok) return config;
  const all = Object.entries(config.data.scripts).map(([each, { run }]) => ({ name: each, run }));
  if (name === undefined) return listed(all);

  const script = all.find((each) => each.name === name);
  if (!script) {
    const known = all.length > 0 ? ` It has ${someOf(Object.keys(config.data.scripts), 20)}.` : '';
    return refuse('not_found', `${CONFIG_FILE} has no script ${name}, so nothing was run.${known}`, [
      step(['scripts'], 'to list them'),
    ]);
  }
  if (args.length > 0 && TAKES_NO_MORE.test(script.run.trimEnd())) {
    return refuse(
      'invalid_arguments',
      `The script ${name} ends in a way that arguments cannot follow, so nothing was run.`,
    );
  }
  const env = await withoutOwnersToken(venue.data);
  // The arguments reach the shell as parameters, and never as part of its program.
  const program = args.length > 0 ? `${script.run.trimEnd()} "$@"` : script.run;
  return runAt(venue.data, { verb: 'scripts', detail: name }, () =>
    runInGroup({ words: ['/bin/sh', '-c', program, name, ...args], directory: venue.data.path, env, ...options }),
  );
}

function listed(all: { name: string; run: string }[]): Reply {
  return shown(succeed({ scripts: all }), (data) =>
    data.scripts.length > 0
      ? table(data.scripts.map(({ name, run }) => [paint.bold(name), paint.dim(run)]))
      : [`${CONFIG_FILE} has no scripts. Add one, such as [scripts.dev] with run = "npm run dev".`],
  );
}
