import type { EventType, Webhook, WebhookChange } from '@kith/contracts';
import type { ReactNode } from 'react';
import { orEvery, PersonaPicker } from '../persona/picker.tsx';
import type { Draft } from '../ui/draft.ts';
import { Check, Field, memberOf } from '../ui/fields.tsx';

const EVENTS: Record<Exclude<EventType, 'webhook.test'>, string> = {
  'message.sent': 'A bubble for the user',
  'message.received': 'A user wrote',
  'message.read': 'The persona read it',
  'message.perceived': 'A file was opened',
  'message.reacted': 'A reaction changed',
  'message.edited': 'A message was edited',
  'message.deleted': 'A message was deleted',
  'typing.started': 'The persona is typing',
  'turn.deferred': 'A reply is put off',
  'turn.completed': 'A reply is complete',
  'turn.failed': 'A reply failed',
  'availability.changed': 'Presence changed',
  'safety.flagged': 'A safety flag',
  'action.requested': 'An action was asked for',
  'action.completed': 'An action ended',
  'state.changed': 'A state changed',
  'story.beat': 'A beat of a story is done',
  'story.completed': 'A story is complete',
  'story.failed': 'A story failed or was cancelled',
  'rule.proposed': 'A rule is proposed',
  'persona.ready': 'A persona is prepared',
  'persona.failed': 'Preparing failed',
  'memory.consolidated': 'It learned from a chat',
  'memory.failed': 'Learning failed',
  'digest.ready': 'A digest is written',
  'digest.failed': 'A digest failed',
  'schedule.planned': 'A day is planned',
  'schedule.failed': 'Planning failed',
  'calendar.failed': 'Fetching a calendar failed',
  'image.ready': 'A profile image is drawn',
  'image.failed': 'Drawing failed',
  'document.ready': 'A document is ready',
  'document.failed': 'A document could not be read',
  'budget.warning': 'A budget is nearly spent',
  'budget.exceeded': 'A budget is spent',
  'user_budget.warning': "A user's budget is nearly spent",
  'user_budget.exceeded': "A user's budget is spent",
  'room.message.sent': 'A bubble or a notice in a room',
  'room.message.received': 'A user wrote in a room',
  'room.message.read': 'A persona read a line in a room',
  'room.message.perceived': 'A file was opened in a room',
  'room.message.reacted': 'A reaction changed in a room',
  'room.message.edited': 'A message was edited in a room',
  'room.message.deleted': 'A message was deleted in a room',
  'room.typing.started': 'A persona is typing in a room',
  'room.turn.deferred': 'A reply in a room is put off',
  'room.turn.completed': 'A reply in a room is complete',
  'room.turn.failed': 'A reply in a room failed',
  'room.availability.changed': 'Presence in a room changed',
  'room.safety.flagged': 'A safety flag in a room',
  'room.action.requested': 'An action was asked for in a room',
  'room.action.completed': 'An action in a room ended',
  'room.state.changed': "A room's state changed",
  'room.story.beat': 'A beat in a room is done',
  'room.story.completed': 'A story in a room is complete',
  'room.story.failed': 'A story in a room failed or was cancelled',
  'room.memory.consolidated': 'The personas learned from a room',
  'room.memory.failed': 'Learning from a room failed',
  'room.digest.ready': "A room's digest is written",
  'room.digest.failed': "A room's digest failed",
  'room.user_budget.warning': "A user's budget is nearly spent, in a room",
  'room.user_budget.exceeded': "A user's budget is spent, in a room",
};

export type Fields = { url: string; events: EventType[]; personaIds: string[]; batched: boolean };

export const fieldsOf = (webhook?: Webhook): Fields => ({
  url: webhook?.url ?? '',
  events: webhook?.events ?? [],
  personaIds: webhook?.personaIds ?? [],
  batched: webhook?.batched ?? false,
});

export const settingsOf = ({ url, events, personaIds, batched }: Partial<Fields>): WebhookChange => ({
  url: url?.trim(),
  events: events && orEvery(events),
  personaIds: personaIds && orEvery(personaIds),
  batched,
});

export const eventsLine = (events: EventType[] | null): string => events?.join(', ') ?? 'Every event';

export function EndpointFields({ draft: { bind, values } }: { draft: Draft<Fields> }): ReactNode {
  return (
    <>
      <Field label="URL" type="url" required placeholder="https://example.com/kith" {...bind('url')} />
      <details className="picker">
        <summary>
          <strong>Events</strong> <small>{eventsLine(orEvery(values.events))}</small>
        </summary>
        {Object.entries(EVENTS).map(([type, meaning]) => (
          <Check
            key={type}
            label={
              <>
                {meaning} <small>{type}</small>
              </>
            }
            {...memberOf(bind('events'), type as EventType)}
          />
        ))}
      </details>
      <PersonaPicker {...bind('personaIds')} />
      <Check label="Send in batches: several events in one request" {...bind('batched')} />
    </>
  );
}
