import { count, type Outcome, refuse, shortId, succeed } from '@landfall/contracts/plain';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { useScene } from '../frame/scene';
import { Empty, Loaded } from '../parts/loaded';
import { Save } from '../parts/save';
import { call, download } from '../server/calls';
import { useReading } from '../server/reading';
import { type DiffLine, type FileDiff, filesIn } from './diff-lines';

const MOST_BYTES = 2 * 1024 * 1024;
const LINES_AT_ONCE = 1000;

interface Subject {
  effort: string;
  commit: string;
  composition?: string;
}

interface Read {
  files: FileDiff[];
  bytes: Blob;
}

export function Diff(subject: Subject): VNode {
  const { repository } = useScene();
  const { effort, commit, composition } = subject;
  const reading = useReading([effort, commit, composition], (signal) => readDiff(repository, subject, signal));
  // The page is drawn again at each change in the line, and a long diff need not be.
  return useMemo(
    () => <Loaded reading={reading}>{(read) => <Files {...read} commit={commit} />}</Loaded>,
    [reading.data, reading.refusal],
  );
}

async function readDiff(repository: string, subject: Subject, signal: AbortSignal): Promise<Outcome<Read>> {
  const { effort, commit, composition } = subject;
  const shown = await call('show', { repository, effort, composition }, signal);
  if (!shown.ok) return shown;
  // A receipt names its own commit. Without one, the server shows whatever the effort offers now.
  if (composition === undefined && shown.data.commit !== commit) {
    return refuse('not_found', `${effort} no longer offers ${shortId(commit)}, so its diff is not shown.`);
  }
  const { object, text } = shown.data;
  const bytes = object === null ? succeed(new Blob([text ?? ''])) : await download(object, signal);
  return bytes.ok
    ? succeed({ files: filesIn(await bytes.data.slice(0, MOST_BYTES).text()), bytes: bytes.data })
    : bytes;
}

function Files({ files, bytes, commit }: Read & { commit: string }): VNode {
  const [allowed, setAllowed] = useState(LINES_AT_ONCE);
  if (files.length === 0) return <Empty>It changes no file.</Empty>;
  let left = allowed;
  const shown = files.flatMap((file) => {
    const room = left;
    left -= file.lines.length + 1;
    return room > 0 ? <File key={file.title} {...file} room={room - 1} /> : [];
  });
  return (
    <div class="diff">
      {shown}
      {left < 0 && (
        <button class="more" onClick={() => setAllowed(allowed + LINES_AT_ONCE)}>
          Show more of the other {count(-left, 'line')}
        </button>
      )}
      {bytes.size > MOST_BYTES && (
        <p class="notice due actions">
          Only the first 2 MiB of this diff can be shown here.
          <Save name={`${shortId(commit)}.diff`} read={() => Promise.resolve(succeed(bytes))}>
            Save all of it
          </Save>
        </p>
      )}
    </div>
  );
}

function File({ title, lines, room }: FileDiff & { room: number }): VNode {
  const amount = (wanted: DiffLine['kind']): number => lines.filter(({ kind }) => kind === wanted).length;
  return (
    <details open>
      <summary>
        <code>{title}</code>
        <span class="good">+{amount('added')}</span>
        <span class="bad">−{amount('removed')}</span>
      </summary>
      {lines.slice(0, room).map(({ kind, text, number }, at) => (
        <div key={at} class={kind} data-number={number}>
          {text}
        </div>
      ))}
    </details>
  );
}
