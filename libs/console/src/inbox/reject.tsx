import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';

export function Reject({ effort, reject }: { effort: string; reject: (why: string) => Promise<unknown> }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [why, setWhy] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    dialog.current?.close();
    void reject(why);
  };
  return (
    <>
      <button onClick={() => dialog.current?.showModal()}>Reject…</button>
      <dialog ref={dialog} aria-label={`Reject ${effort}`}>
        <form class="stack" onSubmit={submit}>
          <h2>Reject {effort}</h2>
          <label class="field">
            The reason, which its agent is shown
            <textarea
              rows={4}
              maxlength={2000}
              value={why}
              onInput={({ currentTarget }) => setWhy(currentTarget.value)}
            />
          </label>
          <div class="actions">
            <button class="danger" disabled={why.trim() === ''}>
              Return it to its agent
            </button>
            <button type="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}
