import type { Message } from '@kith/contracts';

/** Gives what a message has besides its text. A plain message gets no further field. */
export const extrasOf = ({ attachments, reactions }: Pick<Message, 'attachments' | 'reactions'>): object => ({
  ...(attachments.length > 0 && { attachments }),
  ...(reactions.length > 0 && { reactions }),
});

/** Gives the personas' reactions to the message that was sent, since one may be the whole answer. */
export function answeringReactions(sent: Pick<Message, 'reactions'> | undefined): Partial<Pick<Message, 'reactions'>> {
  const reactions = sent?.reactions.filter(({ author }) => author === 'persona') ?? [];
  return reactions.length > 0 ? { reactions } : {};
}
