import type { Parsed, Persona } from '@kith/contracts';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import { useMay } from '../api/caller.ts';
import { explain } from '../api/errors.ts';
import { patient, reader } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import { CONSOLE_USER } from '../chat/use-outbox.ts';
import { Button } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Check, Choice, Field, optionsOf } from '../ui/fields.tsx';
import { Card } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { costOf, figure, joined } from '../ui/wording.ts';
import { changeOf, type Fields } from './fields.ts';

type Shown = Parsed<'previewPersona', 'response'>;

/** The prompt is read again once the operator has stopped typing for this long. */
const PAUSE_MS = 400;

function Reply({
  shown: { reply = [], state, model, usage, warnings },
  isOld,
}: {
  shown: Shown;
  isOld: boolean;
}): ReactNode {
  const bubbles = reply.map((text, id) => ({ id, text }));
  const tokens = (usage?.inputTokens ?? 0) + (usage?.outputTokens ?? 0);
  return (
    <section className="thread" aria-label="Reply">
      {bubbles.map(({ id, text }) => (
        <div key={id} className="message persona">
          <p dir="auto">{text}</p>
        </div>
      ))}
      {reply.length === 0 && <p className="muted">{warnings.at(-1)}</p>}
      <small>
        {joined(
          model,
          tokens > 0 && `Cost: ${costOf(tokens, usage?.cost ?? 0)}`,
          state && `New state: ${JSON.stringify(state)}`,
          isOld && 'From before your last edit',
        )}
      </small>
    </section>
  );
}

function Prompt({ shown: { prompt, tokens, warnings } }: { shown: Shown }): ReactNode {
  const parts = prompt.map((part, id) => ({ id, ...part }));
  return (
    <>
      {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
      <h3>Prompt, about {figure(tokens)} tokens</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what it can focus */}
      <section className="prompt" aria-label="Prompt" tabIndex={0}>
        {parts.map(({ id, role, content }) => (
          <div key={id}>
            <small>{role}</small>
            <pre>{content}</pre>
          </div>
        ))}
      </section>
    </>
  );
}

/** Shows the prompt as the edits are typed. A reply costs a model call, so it is written only on request. */
export function Preview({ persona, edits }: { persona: Persona; edits: Partial<Fields> }): ReactNode {
  const { id, version, variants } = persona;
  const allowed = useMay('previewPersona');
  const { bind, values } = useDraft(['preview', id], { text: 'hey, how was your day?', variant: '', inChat: false });
  const ownChat = useRead('/v1/conversations', { query: { personaId: id, userId: CONSOLE_USER } }).data?.data[0];
  const conversationId = values.inChat ? ownChat?.id : undefined;
  const body = (reply: boolean): Parsed<'previewPersona', 'body'> => ({
    text: values.text.trim() || '…',
    changes: changeOf(persona, edits),
    variant: Object.hasOwn(variants, values.variant) ? values.variant : undefined,
    conversationId,
    reply,
  });

  const subject = JSON.stringify([id, version, edits, values, conversationId]);
  const [settled] = useDebounce(subject, PAUSE_MS);
  const prompt = useQuery({
    queryKey: ['preview', settled],
    queryFn: ({ signal }) => reader().request('post', '/v1/personas/{id}/preview', { id, body: body(false), signal }),
    enabled: allowed && settled === subject,
    placeholderData: keepPreviousData,
    refetchInterval: false,
    gcTime: 0,
  });
  const reply = useMutation({
    mutationFn: async (_subject: string) =>
      patient().request('post', '/v1/personas/{id}/preview', { id, body: body(true) }),
  });

  if (!allowed)
    return (
      <Card title="Preview">
        <Empty title="Your key may not see a preview">Sign in with an admin key.</Empty>
      </Card>
    );
  const error = prompt.error ?? reply.error;
  const names = Object.keys(variants);
  return (
    <Card title="Preview">
      <Field label="A user writes" hint="Nothing here is stored, and your edits need not be saved." {...bind('text')} />
      {names.length > 0 && (
        <Choice<string> label="Variant" options={{ '': 'None', ...optionsOf(names) }} {...bind('variant')} />
      )}
      {ownChat && <Check label="Go on from your own chat" {...bind('inChat')} />}
      <div className="line">
        <Button
          label={reply.isPending ? 'Writing…' : 'Write a reply'}
          busy={reply.isPending}
          onPress={() => reply.mutate(subject)}
        />
      </div>
      {error && <Notice tone="bad">{explain(error)}</Notice>}
      {reply.data && <Reply shown={reply.data} isOld={reply.variables !== subject} />}
      {prompt.data && <Prompt shown={prompt.data} />}
    </Card>
  );
}
