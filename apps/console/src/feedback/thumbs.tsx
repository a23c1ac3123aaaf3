import type { Feedback, Message } from '@kith/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useMay } from '../api/caller.ts';
import { kith, reader } from '../api/gateway.ts';
import { useAction } from '../api/use-action.ts';
import { DialogButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { LongField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';

/** Reads all feedback in a conversation, by its message's id. */
export function useFeedbackIn(conversationId: string): Map<string, Feedback> | undefined {
  return useQuery({
    queryKey: ['feedback in', conversationId],
    async queryFn() {
      const byMessage = new Map<string, Feedback>();
      for await (const feedback of reader().list('/v1/feedback', { query: { conversationId, limit: 1000 } }))
        byMessage.set(feedback.messageId, feedback);
      return byMessage;
    },
  }).data;
}

function NoteForm({ given, close }: { given: Feedback; close(): void }): ReactNode {
  const { messageId: id, rating, text } = given;
  const draft = useDraft(['feedback', id], { note: given.note ?? '', better: given.better ?? '' });
  const { note, better } = draft.values;
  const body = { rating, note: note.trim() || undefined, better: better.trim() || undefined };
  const save = (): unknown => kith().request('post', '/v1/messages/{id}/feedback', { id, body });
  return (
    <Form submit="Save note" draft={draft} onSubmit={save} onDone={close}>
      <blockquote dir="auto">{text}</blockquote>
      <LongField label="Note" rows={2} hint="When three notes agree, Kith proposes a rule." {...draft.bind('note')} />
      <LongField label="A better reply" rows={2} {...draft.bind('better')} />
    </Form>
  );
}

/** Rates a reply. A second press takes the rating back, unless a note would be lost with it. */
export function Thumbs({ message, given }: { message: Message; given: Feedback | undefined }): ReactNode {
  const allowed = useMay('giveFeedback');
  const { error, run } = useAction();
  const id = given?.messageId ?? message.id;
  const [note, better] = [given?.note ?? undefined, given?.better ?? undefined];
  const rate = (rating: Feedback['rating']): unknown =>
    given?.rating === rating && !note && !better
      ? kith().request('delete', '/v1/messages/{id}/feedback', { id })
      : kith().request('post', '/v1/messages/{id}/feedback', { id, body: { rating, note, better } });
  const thumb = (rating: Feedback['rating'], label: string): ReactNode => (
    <button
      type="button"
      className={`thumb ${rating}`}
      aria-label={label}
      aria-pressed={given?.rating === rating}
      disabled={!allowed}
      onClick={({ detail }) => detail > 1 || run(() => rate(rating))}
    >
      <Icon name="thumb" />
    </button>
  );
  return (
    <>
      {thumb('up', 'Good reply')}
      {thumb('down', 'Bad reply')}
      {given && allowed && (
        <DialogButton label={note || better ? 'Edit note' : 'Add note'} className="link" title="A note on this reply">
          {(close) => <NoteForm given={given} close={close} />}
        </DialogButton>
      )}
      {error && (
        <span className="failure" role="alert">
          {error}
        </span>
      )}
    </>
  );
}
