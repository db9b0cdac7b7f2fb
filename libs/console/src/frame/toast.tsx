import type { Outcome } from '@landfall/contracts/plain';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

interface Message {
  tone: 'good' | 'due' | 'bad';
  text: string;
}

const GOOD_NEWS_MS = 5000;

/** Good news fades. A refusal stays until it is dismissed. */
export function useToast(): [Message | undefined, (outcome?: Outcome<unknown>, done?: string) => void] {
  const [message, setMessage] = useState<Message>();
  useEffect(() => {
    const timer = message?.tone === 'good' ? setTimeout(() => setMessage(undefined), GOOD_NEWS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [message]);
  return [message, (outcome, done = '') => setMessage(outcome && messageOf(outcome, done))];
}

function messageOf(outcome: Outcome<unknown>, done: string): Message {
  if (outcome.ok) return { tone: 'good', text: done };
  return { tone: outcome.error.code === 'pending' ? 'due' : 'bad', text: outcome.error.message };
}

/** It floats, so that nothing moves under the cursor when it appears. */
export function Toast({ toast, dismiss }: { toast?: Message; dismiss: () => void }): VNode {
  return (
    <div class="toasts" role="alert">
      {toast && (
        <div class={`toast ${toast.tone}`}>
          <p>{toast.text}</p>
          <button class="quiet" onClick={dismiss}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
