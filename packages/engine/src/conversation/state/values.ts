// Owns the conversation's `state`: the values that lie over the defaults of its persona's schema.
import { isDeepStrictEqual } from 'node:util';
import { type EventData, invalidRequest, type Metadata } from '@kith/contracts';
import type { StateChange, Turn } from '@kith/core';
import type { Room } from '@kith/store';
import { basisOf, type Planned, planChange } from '../chat-state.ts';
import { digestOf } from '../client-ids.ts';
import { type Cause, emitEvent } from '../events.ts';
import type { LockedConversation } from '../lock.ts';
import { planRoomChange, type RoomStateChange, roomStateOf, schemasOf, withChange } from '../room-state.ts';
import { inWords, withDefaults } from '../state-schema.ts';
import { addToTrace, type Note } from '../trace.ts';
import { change } from './change.ts';

type Changed = Pick<EventData<'state.changed'>, 'state' | 'previous' | 'by'>;

function storeValues(locked: LockedConversation, cause: Cause, stored: Metadata, changed: Changed): void {
  change(locked.conversation, { state: Object.keys(stored).length > 0 ? stored : null });
  if (!isDeepStrictEqual(changed.state, changed.previous)) emitEvent(locked, cause, 'state.changed', changed);
}

function storeInRoom(locked: LockedConversation, cause: Cause, schemas: Metadata[], stored: Metadata): void {
  const previous = roomStateOf(schemas, locked.conversation.state) ?? {};
  const state = roomStateOf(schemas, stored) ?? {};
  storeValues(locked, cause, stored, { state, previous, by: cause ? 'persona' : 'operator' });
}

/**
 * Stores a change unless it no longer fits. It was checked before the lock, and is checked again here only if the
 * schema or the state has changed since.
 */
async function commit(
  locked: LockedConversation,
  cause: Cause,
  by: EventData<'state.changed'>['by'],
  checked: StateChange,
): Promise<Planned> {
  const { tx, conversation, room, persona } = locked;
  const holds = checked.basis === basisOf(persona.state, conversation.state);
  const planned = holds ? { change: checked } : await planChange(persona.state, conversation.state, checked.given);
  if (!planned.change) return planned;

  const { given, previous, stored } = planned.change;
  if (room) {
    const schemas = await schemasOf(tx, room.personaKeys);
    storeInRoom(locked, cause, schemas, withChange(schemas, conversation.state, given ?? {}, stored));
  } else storeValues(locked, cause, stored, { state: withDefaults(persona.state ?? {}, stored), previous, by });
  return planned;
}

export async function changeStateAsOperator(locked: LockedConversation, checked: StateChange): Promise<void> {
  const { faults } = await commit(locked, null, 'operator', checked);
  if (faults) throw invalidRequest(faults);
}

/** Stores an operator's change of a room's state. It is checked again only if the schemas or the state have changed. */
export async function changeRoomState(
  locked: LockedConversation & { room: Room },
  checked: RoomStateChange,
): Promise<void> {
  const { tx, conversation, room } = locked;
  const schemas = await schemasOf(tx, room.personaKeys);
  const holds = checked.basis === digestOf([schemas, conversation.state]);
  const { stored } = holds ? checked : await planRoomChange(schemas, conversation.state, checked.given);
  storeInRoom(locked, null, schemas, stored);
}

/** Makes the trace's entry for a model's change that does not fit. */
export const droppedChange = (why: string): Note => ({ name: 'turn.state.dropped', data: { why } });

export async function changeStateAsPersona(
  locked: LockedConversation,
  turn: Turn,
  checked: StateChange,
): Promise<void> {
  const { faults } = await commit(locked, turn, 'persona', checked);
  const made = { name: 'turn.state.changed', data: { changes: checked.given } };
  addToTrace(locked, turn.id, faults ? droppedChange(inWords(faults)) : made);
}
