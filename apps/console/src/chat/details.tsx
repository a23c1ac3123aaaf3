import type { Conversation, Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useMay } from '../api/caller.ts';
import { kith, reader } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import { Digests } from '../digests/digests.tsx';
import { pathTo } from '../shell/address.ts';
import { DialogButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Choice, Field, jsonIn, jsonText, LongField, optionsOf } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';

interface Props {
  conversation: Conversation;
  persona: Persona;
}

const fieldsOf = ({ variant, state }: Conversation): Record<'variant' | 'state', string> => ({
  variant: variant ?? '',
  state: jsonText(state),
});

function StateForm({ conversation, persona }: Props): ReactNode {
  const { id } = conversation;
  const draft = useDraft(['conversation', id], fieldsOf(conversation));
  const names = Object.keys(persona.variants);
  async function save(): Promise<void> {
    const { variant, state } = draft.changesTo(
      fieldsOf(await reader().request('get', '/v1/conversations/{id}', { id })),
    );
    const body = {
      ...(variant !== undefined && { variant: variant || null }),
      ...(state !== undefined && { state: jsonIn(state, 'The state') }),
    };
    await kith().request('patch', '/v1/conversations/{id}', { id, body });
  }
  return (
    <Form submit="Save" needs="changeConversation" draft={draft} done="Saved" onSubmit={save}>
      {names.length > 0 && (
        <Choice<string>
          label="Variant"
          options={{ '': 'Draw by weight', ...optionsOf(names) }}
          {...draft.bind('variant')}
        />
      )}
      {persona.state && (
        <LongField
          label="State"
          className="code"
          spellCheck={false}
          hint="Empty it to go back to the defaults."
          {...draft.bind('state')}
        />
      )}
    </Form>
  );
}

function TierForm({ userId }: { userId: string }): ReactNode {
  const user = useRead('/v1/users/{userId}', { userId }).data;
  const draft = useDraft(['user', userId], { tier: user?.tier ?? '' });
  const save = (): unknown =>
    kith().request('put', '/v1/users/{userId}', { userId, body: { tier: draft.values.tier.trim() || null } });
  return (
    <Form submit="Save tier" needs="putUser" draft={draft} done="Saved" onSubmit={save}>
      <Field
        label="The user's tier"
        placeholder="default"
        hint="A name under tiers in the config. It holds for every persona."
        {...draft.bind('tier')}
      />
    </Form>
  );
}

/** Shows and sets what is particular to one chat: its variant, its state, its user's tier and its digests. */
export function DetailsButton({ conversation, persona }: Props): ReactNode {
  const mayReadUser = useMay('getUser');
  const mayReadDigests = useMay('listConversationDigests');
  const keepsAny = persona.state !== null || Object.keys(persona.variants).length > 0;
  return (
    (keepsAny || mayReadUser || mayReadDigests) && (
      <DialogButton label="Details" title="This conversation">
        {() => (
          <>
            {keepsAny && <StateForm conversation={conversation} persona={persona} />}
            {mayReadUser && <TierForm userId={conversation.userId} />}
            {mayReadDigests && (
              <>
                <h3>Digests</h3>
                <Digests of="conversations" id={conversation.id} />
              </>
            )}
            <Link to={pathTo('operations', 'triggers', conversation.id)}>Triggers and planned turns</Link>
          </>
        )}
      </DialogButton>
    )
  );
}
