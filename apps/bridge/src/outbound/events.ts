import type { ChatEventType, EventData, KithEvent } from '@kith/contracts';

/** The data of a direct chat's event, or of its twin in a room. */
export type DataOf<Type extends ChatEventType> = Omit<
  EventData<Type>,
  'conversationId' | 'personaId' | 'userId' | 'replyTo'
> & {
  conversationId?: string;
  roomId?: string;
  personaId?: string;
  userId?: string;
  name?: string | null;
  replyTo?: string | null;
};

export type ChatEvent = {
  [Type in ChatEventType]: { type: Type; timestamp: string; data: DataOf<Type> };
}[ChatEventType];

/** Gives a room's event the type of its twin in a direct chat. An event of no chat gives undefined. */
export function asChatEvent(event: KithEvent): ChatEvent | undefined {
  if (!('roomId' in event.data || 'conversationId' in event.data)) return undefined;
  return { ...event, type: event.type.replace(/^room\./, '') } as ChatEvent;
}
