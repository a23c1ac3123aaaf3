import type { ActionCall } from '@kith/contracts';
import { type ReactNode, use, useState } from 'react';
import { CallerContext } from '../api/caller.ts';
import { kith } from '../api/gateway.ts';
import { Partners } from '../persona/names.tsx';
import { ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Values } from '../ui/layout.tsx';
import { argumentsOf } from './arguments.ts';

const decide = ({ id }: ActionCall, body: { approve: boolean; reason?: string | undefined }): Promise<unknown> =>
  kith().request('post', '/v1/action-calls/{id}/decision', { id, body });

function Summary({ call }: { call: ActionCall }): ReactNode {
  return (
    <div className="stack">
      <p>
        Asked for in the chat of <Partners of={call} />.
      </p>
      <Values look="facts" of={argumentsOf(call.arguments)} />
    </div>
  );
}

function Denial({ call, onDone }: { call: ActionCall; onDone(): void }): ReactNode {
  const [reason, setReason] = useState('');
  const deny = (): unknown => decide(call, { approve: false, reason: reason.trim() || undefined });
  return (
    <Form submit="Deny" onSubmit={deny} onDone={onDone}>
      <Summary call={call} />
      <Field label="Reason" hint="The persona sees it, and may tell the user." value={reason} onChange={setReason} />
    </Form>
  );
}

/** Shows the buttons that approve or deny a waiting call. Each names the call and asks first. */
export function Decide({ call }: { call: ActionCall }): ReactNode {
  const { name, userId, approval } = call;
  const subject = userId ? `${name} for ${userId}` : name;
  if (approval === 'operator' && use(CallerContext).role !== 'admin') return <small>An admin decides this.</small>;
  return (
    <>
      <ConfirmButton
        label={approval === 'user' ? 'Confirm for the user' : 'Approve'}
        needs="decideActionCall"
        className="primary"
        question={`Run ${subject}?`}
        act={() => decide(call, { approve: true })}
      >
        <Summary call={call} />
      </ConfirmButton>
      <DialogButton label="Deny" needs="decideActionCall" title={`Deny ${subject}?`}>
        {(close) => <Denial call={call} onDone={close} />}
      </DialogButton>
    </>
  );
}
