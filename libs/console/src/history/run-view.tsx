import type { RunView as Run } from '@landfall/contracts';
import type { VNode } from 'preact';
import { wholeIn } from '../frame/address';
import { useScene } from '../frame/scene';
import { Heading } from '../parts/layout';
import { Loaded } from '../parts/loaded';
import { Save } from '../parts/save';
import { Age, Badge, Commit, RUN_TONES } from '../parts/words';
import { call, download } from '../server/calls';
import { useReading } from '../server/reading';
import { duration, number } from '../text/amounts';
import { uncoloured } from '../text/legible';

export function RunView(): VNode {
  const { repository, query } = useScene();
  const run = wholeIn(query.id) ?? 0;
  const reading = useReading([run], (signal) => call('run', { repository, run }, signal), {
    until: ({ duration_ms }) => duration_ms !== null,
    everyMs: 1000,
  });
  // A run that the line no longer needs is stopped and forgotten, and must not seem to go on.
  const stopped = reading.refusal?.error.code === 'not_found';
  return <Loaded reading={reading}>{(data) => <Log {...data} stopped={stopped} />}</Loaded>;
}

function Log(props: Run & { stopped: boolean }): VNode {
  const { run, job, state, commit, started_at, duration_ms, output, output_length, log, stopped } = props;
  const about = (
    <>
      <Badge tone={stopped ? 'plain' : RUN_TONES[state]}>{stopped ? 'stopped' : state}</Badge> Run {run}, on{' '}
      <Commit id={commit} />
      {duration_ms !== null
        ? `, took ${duration(duration_ms)}`
        : started_at &&
          !stopped && (
            <>
              , for <Age at={started_at} />
            </>
          )}
    </>
  );
  return (
    <>
      <Heading title={job} aside={about}>
        {log && (
          <Save name={`run-${run}.log`} read={() => download(log)}>
            Save the whole log
          </Save>
        )}
      </Heading>
      {output_length > output.length && (
        <p class="muted">
          The last {number(output.length)} of {number(output_length)} characters.
        </p>
      )}
      <div class="card log" role="group" aria-label="Output" tabindex={0}>
        <pre>{uncoloured(output) || 'It has printed nothing.'}</pre>
      </div>
    </>
  );
}
