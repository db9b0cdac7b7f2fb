import type { Output } from '@landfall/contracts';
import { LONGEST_WAIT_MS } from '@landfall/contracts/plain';
import { useEffect, useState } from 'preact/hooks';
import { call } from './calls';
import { pause, type Reading, RETRY_MS } from './reading';

export type Overview = Output<'overview'>;

const REST_MS = 300;
/** A browser allows a server six connections among all its tabs, so a hidden one holds none open. */
const HIDDEN_REST_MS = 30_000;

/** The one call that the console holds open. Every list is read again when its `mark` changes. */
export function useOverview(repository: string): Reading<Overview> {
  const [reading, setReading] = useState<Reading<Overview>>({});
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    void (async () => {
      for (let seen: string | undefined; !signal.aborted;) {
        const wait_ms = document.hidden ? 0 : LONGEST_WAIT_MS;
        const outcome = await call('overview', { repository, seen, wait_ms }, signal);
        if (signal.aborted) return;
        seen = outcome.ok ? outcome.data.mark : undefined;
        setReading(({ data }) => (outcome.ok ? { data: outcome.data } : { data, refusal: outcome }));
        await pause(document.hidden ? HIDDEN_REST_MS : outcome.ok ? REST_MS : RETRY_MS, signal);
      }
    })();
    return () => stop.abort();
  }, [repository]);
  return reading;
}
