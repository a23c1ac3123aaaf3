import type { StoredFile } from '@kith/contracts';
import { useMutation, useMutationState } from '@tanstack/react-query';
import { useEffect } from 'react';
import useSessionStorageState from 'use-session-storage-state';
import { explain } from '../api/errors.ts';

/** The user that the operator chats as. In anyone else's conversation they write as the operator. */
export const CONSOLE_USER = 'console';

export interface Said {
  text: string;
  files?: StoredFile[];
  replyTo?: string | undefined;
}

type Written<C> = C & { clientId: string };

/** A message that the operator wrote and the chat does not show yet. */
export interface Outgoing<C extends Said = Said> {
  clientId: string;
  content: C;
  /** Set unless it is on its way. */
  failure: string | undefined;
}

export interface Outbox<C extends Said> {
  outgoing: Outgoing<C>[];
  send(content: C, clientId?: string): void;
  discard(clientId: string): void;
}

// `randomUUID` is missing from a page that is served over plain HTTP to another machine.
const newClientId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** Keeps each message in the tab's storage until the chat has it, so that leaving or a reload loses none. */
export function useOutbox<C extends Said>(
  key: string[],
  stored: { clientId: string | null }[] | undefined,
  post: (message: Written<C>) => Promise<unknown>,
): Outbox<C> {
  const name = `kith.outbox ${JSON.stringify(key)}`;
  const [written = [], setWritten] = useSessionStorageState<Written<C>[]>(name);
  // Mutations of one scope run one after another, so a burst keeps its order.
  const { mutate } = useMutation({
    mutationKey: [name],
    scope: { id: name },
    mutationFn: post,
  });
  const tries = useMutationState({ filters: { mutationKey: [name] } });
  const lastTry = ({ clientId }: Written<C>): (typeof tries)[number] | undefined =>
    tries.findLast(({ variables }) => (variables as Written<C>).clientId === clientId);

  const hasArrived = (message: Written<C>): boolean =>
    lastTry(message)?.status === 'success' || stored?.some(({ clientId }) => clientId === message.clientId) === true;
  const unsent = written.filter((message) => !hasArrived(message));
  useEffect(() => {
    if (unsent.length < written.length) setWritten(unsent);
  });

  function failureOf(message: Written<C>): string | undefined {
    const last = lastTry(message);
    if (!last) return 'The page was closed before it had an answer.';
    return last.error ? explain(last.error) : undefined;
  }
  return {
    outgoing: unsent.map((message) => ({ clientId: message.clientId, content: message, failure: failureOf(message) })),
    send(content, clientId = newClientId()) {
      mutate({ ...content, clientId });
      setWritten((all = []) => [...all.filter((other) => other.clientId !== clientId), { ...content, clientId }]);
    },
    discard: (clientId) => setWritten((all = []) => all.filter((other) => other.clientId !== clientId)),
  };
}
