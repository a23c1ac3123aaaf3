import type { Conversation, KithEvent, Page, RouteName } from '@kith/contracts';

// What a browser's token is shown: its own chat, and nothing that the operator wrote or that Kith concluded.

const SHOWN = /^(message\.|typing\.|turn\.|availability\.)/;

export function eventForUser(event: KithEvent): KithEvent[] {
  if (event.type === 'turn.failed') return [{ ...event, data: { ...event.data, detail: 'The reply failed.' } }];
  return SHOWN.test(event.type) ? [event] : [];
}

const conversationForUser = (conversation: Conversation): object => {
  const { context: _, ...shown } = conversation;
  return { ...shown, metadata: {} };
};

export function forUser(name: RouteName, answer: unknown): unknown {
  if (name === 'getConversation' || name === 'openConversation') return conversationForUser(answer as Conversation);
  if (name === 'listConversations')
    return { ...(answer as object), data: (answer as Page<Conversation>).data.map(conversationForUser) };
  if (name === 'listEvents')
    return { ...(answer as object), data: (answer as Page<KithEvent>).data.flatMap(eventForUser) };
  return answer;
}
