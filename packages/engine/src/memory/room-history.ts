import { invalidRequest, type Result, type RoomHistory } from '@kith/contracts';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { type Imported, importPast, type Past } from './history.ts';
import { unknownPersona } from './people.ts';

/** Notes each writer as one of the room's users, and gives the lines that have no name their speaker's. */
async function withSpeakers({ tx, conversation, room, now }: LockedConversation, lines: Past): Promise<Past> {
  const users = new Map<string, store.PastUser>();
  for (const { userId, speakerName, at } of lines.toSorted((a, b) => a.at - b.at))
    if (userId)
      users.set(userId, {
        userId,
        name: speakerName ?? users.get(userId)?.name ?? null,
        lastInboundAt: Math.min(at, now),
      });
  await store.addPastUsers(tx, conversation.id, [...users.values()]);
  const names = await store.namesInRoom(tx, conversation.id, [...users.keys()]);
  const nameOf = ({ userId, personaId }: Past[number]): string | null | undefined =>
    userId ? names.get(userId) : room?.cast.find(({ id }) => id === personaId)?.name;
  return lines.map((line) => ({ ...line, speakerName: line.speakerName ?? nameOf(line) ?? null }));
}

export function importRoomHistory(engine: Engine, id: string, { messages }: RoomHistory): Promise<Result<Imported>> {
  const lines: Past = messages.map(({ userId = null, personaId = null, userName = null, ...line }) => ({
    ...line,
    author: userId === null ? 'persona' : 'user',
    userId,
    personaId,
    speakerName: userName,
  }));
  return importPast(engine, { of: 'room', id }, lines, (locked, fresh) => {
    const seated = new Set(locked.room?.cast.map((member) => member.id));
    const faults = messages.flatMap(({ personaId }, at) =>
      personaId === undefined || seated.has(personaId) ? [] : unknownPersona(`messages.${at}.personaId`, personaId),
    );
    if (faults.length > 0) throw invalidRequest(faults);
    return withSpeakers(locked, fresh);
  });
}
