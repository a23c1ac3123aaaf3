import type { Conversation, Message } from '@kith/contracts';
import { useMutation, useMutationState } from '@tanstack/react-query';
import { useEffect } from 'react';
import useSessionStorageState from 'use-session-storage-state';
import { explain } from '../api/errors.ts';
import { kith } from '../api/gateway.ts';

/** The user that the operator chats as. In anyone else's conversation they write as the operator. */
export const CONSOLE_USER = 'console';

interface Written {
  clientId: string;
  text: string;
}

/** A message that the operator wrote and the conversation does not show yet. */
export interface Outgoing extends Written {
  /** Set unless it is on its way. */
  failure: string | undefined;
}

export interface Outbox {
  outgoing: Outgoing[];
  send(text: string, clientId?: string): void;
  discard(clientId: string): void;
}

// `randomUUID` is missing from a page that is served over plain HTTP to another machine.
const newClientId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

function post({ id, personaId, userId }: Conversation, message: Written): Promise<unknown> {
  if (userId === CONSOLE_USER) return kith().sendMessage({ personaId, userId, ...message });
  return kith().request('post', '/v1/conversations/{id}/messages', { id, body: { author: 'operator', ...message } });
}

/** Keeps each message in the tab's storage until the conversation has it, so that leaving or a reload loses none. */
export function useOutbox(conversation: Conversation, stored: Message[] | undefined): Outbox {
  const name = `kith.outbox ${JSON.stringify([conversation.personaId, conversation.userId])}`;
  const [written = [], setWritten] = useSessionStorageState<Written[]>(name);
  // Mutations of one scope run one after another, so a burst keeps its order.
  const { mutate } = useMutation({
    mutationKey: [name],
    scope: { id: name },
    mutationFn: (message: Written) => post(conversation, message),
  });
  const tries = useMutationState({ filters: { mutationKey: [name] } });
  const lastTry = ({ clientId }: Written): (typeof tries)[number] | undefined =>
    tries.findLast(({ variables }) => (variables as Written).clientId === clientId);

  const hasArrived = (message: Written): boolean =>
    lastTry(message)?.status === 'success' || stored?.some(({ clientId }) => clientId === message.clientId) === true;
  const unsent = written.filter((message) => !hasArrived(message));
  useEffect(() => {
    if (unsent.length < written.length) setWritten(unsent);
  });

  function failureOf(message: Written): string | undefined {
    const last = lastTry(message);
    if (!last) return 'The page was closed before it had an answer.';
    return last.error ? explain(last.error) : undefined;
  }
  return {
    outgoing: unsent.map((message) => ({ ...message, failure: failureOf(message) })),
    send(text, clientId = newClientId()) {
      mutate({ text, clientId });
      setWritten((all = []) => [...all.filter((other) => other.clientId !== clientId), { text, clientId }]);
    },
    discard: (clientId) => setWritten((all = []) => all.filter((other) => other.clientId !== clientId)),
  };
}
