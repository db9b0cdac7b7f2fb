import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

/** The page for anyone who has no repository to look at yet. */
export function Porch({ children }: { children: ComponentChildren }): VNode {
  return (
    <main class="porch">
      <h1 class="brand">
        <img src="icon.svg" alt="" width="36" height="36" />
        Landfall
      </h1>
      {children}
    </main>
  );
}

export function SignIn({ why, enter }: { why?: string; enter: (secret: string) => Promise<void> }): VNode {
  const [token, setToken] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    void enter(token.trim());
  };
  return (
    <Porch>
      <form class="card padded stack" onSubmit={submit}>
        <p>
          Run <code>landfall console</code> for a link that signs you in, or paste a token.
        </p>
        <label class="field">
          Token
          <input
            type="password"
            autocomplete="off"
            required
            value={token}
            onInput={({ currentTarget }) => setToken(currentTarget.value)}
          />
        </label>
        {why && (
          <p class="notice bad" role="alert">
            {why}
          </p>
        )}
        <button class="primary">Sign in</button>
      </form>
    </Porch>
  );
}
