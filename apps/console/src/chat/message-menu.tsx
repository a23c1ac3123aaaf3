import type { Message } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { useMay } from '../api/caller.ts';
import { kith } from '../api/gateway.ts';
import { useAction } from '../api/use-action.ts';
import { Answer, Button } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { useDraft } from '../ui/draft.ts';
import { LongField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Notice } from '../ui/states.tsx';

export type Shown = Pick<
  Message,
  'id' | 'author' | 'kind' | 'text' | 'attachments' | 'turnId' | 'reactions' | 'reactionCounts' | 'editedAt'
>;

export interface Offers {
  /** The user that the operator reacts as. There is none in someone else's direct chat. */
  reactor: { userId?: string } | undefined;
  isNewestReply: boolean;
  onReply(): void;
}

interface PartProps {
  message: Shown;
  close(): void;
}

const EMOJI = ['👍', '❤️', '😂', '😮', '😢', '🙏'];

export const gistOf = ({ text, attachments }: Pick<Shown, 'text' | 'attachments'>): string =>
  text || attachments.map(({ name, type }) => name ?? type).join(', ');

function ReactionPicker({ message, close, reactor }: PartProps & { reactor: { userId?: string } }): ReactNode {
  const { id, reactions } = message;
  const { busy, error, run } = useAction();
  const own = reactions.find(
    ({ author, userId }) => author === 'user' && (!reactor.userId || userId === reactor.userId),
  );
  const react = (emoji: string): unknown =>
    kith().request('put', '/v1/messages/{id}/reaction', { id, body: { emoji, ...reactor } });
  const takeBack = (): unknown => kith().request('delete', '/v1/messages/{id}/reaction', { id, query: reactor });
  const thenClose = async (work: () => unknown): Promise<unknown> => (await run(work)) && close();
  return (
    <>
      <div className="line">
        {EMOJI.map((emoji) => (
          <Button key={emoji} label={emoji} busy={busy} onPress={() => thenClose(() => react(emoji))} />
        ))}
        {own && <Button label={`Take back ${own.emoji}`} busy={busy} onPress={() => thenClose(takeBack)} />}
      </div>
      {error && <Notice tone="bad">{error}</Notice>}
    </>
  );
}

function Edit({ message: { id, text }, close }: PartProps): ReactNode {
  const draft = useDraft(['edit', id], { text });
  const save = (): unknown => kith().request('patch', '/v1/messages/{id}', { id, body: draft.values });
  return (
    <Form submit="Save" draft={draft} onSubmit={save} onDone={close}>
      <LongField
        label="Text"
        dir="auto"
        hint="What was learned from the old text is forgotten."
        {...draft.bind('text')}
      />
    </Form>
  );
}

function Delete({ message: { id }, close }: PartProps): ReactNode {
  const remove = (): unknown => kith().request('delete', '/v1/messages/{id}', { id });
  return (
    <>
      <p>It is deleted for everyone, with its files and the facts that came from it. This cannot be undone.</p>
      <Answer label="Delete" className="danger" act={remove} close={close} />
    </>
  );
}

function Regenerate({ message: { turnId }, close }: PartProps): ReactNode {
  const [instruction, setInstruction] = useState('');
  const body = { instruction: instruction.trim() || undefined };
  const ask = (): unknown => kith().request('post', '/v1/turns/{id}/regenerate', { id: turnId ?? '', body });
  return (
    <Form submit="Regenerate" onSubmit={ask} onDone={close}>
      <p>All bubbles of this reply are deleted, and the persona answers again.</p>
      <LongField label="Instruction" rows={2} placeholder="Optional" value={instruction} onChange={setInstruction} />
    </Form>
  );
}

const TITLES = {
  menu: 'This message',
  edit: 'Edit this message',
  delete: 'Delete this message?',
  regenerate: 'Regenerate this reply?',
};

/** A bubble has one button for all that can be done to it, so that it is one stop for the keyboard. */
export function MessageMenu({ message, reactor, isNewestReply, onReply }: Offers & { message: Shown }): ReactNode {
  const [stage, setStage] = useState<keyof typeof TITLES>();
  const [mayChange, mayReact] = [useMay('deleteMessage'), useMay('putReaction')];
  if (!mayChange || message.author === 'system') return null;
  const close = (): void => setStage(undefined);
  const part = { message, close };
  function reply(): void {
    close();
    // The message box can take the focus only once the dialog has given it back.
    setTimeout(onReply);
  }
  return (
    <>
      <button type="button" className="quiet more" aria-label="More" onClick={() => setStage('menu')}>
        ⋯
      </button>
      {stage && (
        <Dialog key={stage} title={TITLES[stage]} onClose={close}>
          <q dir="auto" className="clipped">
            {gistOf(message)}
          </q>
          {stage === 'menu' && reactor && mayReact && <ReactionPicker {...part} reactor={reactor} />}
          {stage === 'menu' && (
            <div className="line">
              <Button label="Reply" onPress={reply} />
              <Button label="Edit" onPress={() => setStage('edit')} />
              {isNewestReply && (
                <Button label="Regenerate" needs="regenerateTurn" onPress={() => setStage('regenerate')} />
              )}
              <Button label="Delete" className="risky" onPress={() => setStage('delete')} />
            </div>
          )}
          {stage === 'edit' && <Edit {...part} />}
          {stage === 'delete' && <Delete {...part} />}
          {stage === 'regenerate' && <Regenerate {...part} />}
        </Dialog>
      )}
    </>
  );
}
