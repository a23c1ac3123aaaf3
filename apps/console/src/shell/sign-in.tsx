import { type ReactNode, useState } from 'react';
import { setKey } from '../api/credentials.ts';
import { hasCode } from '../api/errors.ts';
import { kith } from '../api/gateway.ts';
import { Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Notice } from '../ui/states.tsx';
import logo from './logo.svg';

const UNKNOWN = 'Kith does not accept this key.';

async function signIn(key: string): Promise<void> {
  // A key that is not printable ASCII cannot go in a header, and would fail as if the gateway were down.
  if (!/^[ -~]+$/.test(key)) throw new Error(UNKNOWN);
  try {
    await kith(key).request('get', '/v1/caller', {});
  } catch (error) {
    throw hasCode(error, 'unauthorized') ? new Error(UNKNOWN) : error;
  }
  setKey(key);
}

export function SignIn({ refused }: { refused: boolean }): ReactNode {
  const [key, type] = useState('');
  return (
    <main className="sign-in">
      <div className="card stack">
        <img src={logo} alt="" />
        <h1>Sign in to Kith</h1>
        {refused && <Notice tone="warn">Your key is no longer accepted.</Notice>}
        <Form submit="Sign in" onSubmit={() => signIn(key.trim())}>
          <Field label="API key" value={key} onChange={type} type="password" required autoComplete="current-password" />
        </Form>
        <p className="muted">
          Use the value of <code>KITH_API_KEY</code>, or the key that <code>kith start</code> prints. It stays in this
          tab.
        </p>
      </div>
    </main>
  );
}
