import type { Outcome, Refusal } from '@landfall/contracts/plain';
import { useEffect, useRef, useState } from 'preact/hooks';

export interface Reading<Data> {
  /** The last that was read. It stays while the server is away. */
  data?: Data;
  refusal?: Refusal;
}

export interface Pace<Data> {
  /** Read again when this changes. */
  mark?: string;
  /** Read again this often in any case. */
  everyMs?: number;
  /** The least time between the end of one read and the start of the next. */
  restMs?: number;
  /** Stop, once what was read can no longer change. */
  until?: (data: Data) => boolean;
}

export const RETRY_MS = 2000;
/** A server that is slow to answer is left alone for this many times as long as it took. */
const DEFERENCE = 3;

/**
 * Keeps one thing up to date, with one read at a time however fast it changes, and none while the page is hidden.
 * `subject` names what is read: when it changes, what was read before is never shown.
 */
export function useReading<Data>(
  subject: unknown[],
  read: (signal: AbortSignal) => Promise<Outcome<Data>>,
  { mark, everyMs = Infinity, restMs = 400, until }: Pace<Data> = {},
): Reading<Data> {
  const key = JSON.stringify(subject);
  const [state, setState] = useState<Reading<Data> & { key?: string }>({});
  const latest = useRef({ read, mark, restMs });
  latest.current = { read, mark, restMs };
  const [bell] = useState(() => new EventTarget());
  useEffect(() => void bell.dispatchEvent(new Event('ring')), [mark]);

  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    void (async () => {
      while (!signal.aborted) {
        const [seen, begun] = [latest.current.mark, performance.now()];
        const outcome = await latest.current.read(signal);
        if (signal.aborted) return;
        setState((last) =>
          outcome.ok ? { key, data: outcome.data } : { ...(last.key === key && last), key, refusal: outcome },
        );
        if (outcome.ok && until?.(outcome.data)) return;
        const ended = performance.now();
        const passing = !outcome.ok && (outcome.error.code === 'unavailable' || outcome.data.retry_after_ms);
        await pause(Math.max(latest.current.restMs, Math.min(DEFERENCE * (ended - begun), 10_000)), signal);
        const left = (): number => ended + (passing ? RETRY_MS : everyMs) - performance.now();
        while (!signal.aborted && (document.hidden || (latest.current.mark === seen && left() > 0))) {
          await pause(document.hidden ? Infinity : left(), signal, bell);
        }
      }
    })();
    return () => stop.abort();
  }, [key]);
  return state.key === key ? state : {};
}

/** Ends early when it is stopped, when the bell rings, or when the page is shown or hidden. */
export function pause(ms: number, signal: AbortSignal, bell?: EventTarget): Promise<void> {
  const over = new AbortController();
  const end = (): void => over.abort();
  const timer = Number.isFinite(ms) ? setTimeout(end, ms) : undefined;
  signal.addEventListener('abort', end, over);
  bell?.addEventListener('ring', end, over);
  document.addEventListener('visibilitychange', end, over);
  return new Promise<void>((resolve) => over.signal.addEventListener('abort', () => resolve())).finally(() =>
    clearTimeout(timer),
  );
}
