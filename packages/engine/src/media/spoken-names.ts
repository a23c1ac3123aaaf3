import { LINES_IN_VIEW, whoAnswers } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { keysOf } from '../conversation/seats.ts';
import { cuePersonas } from '../transition/apply.ts';
import { membersOf } from '../transition/members.ts';

/** Gives a room's line to the personas that its voice note calls by name. Those that already have the line keep it. */
export async function cueThoseNamed(
  locked: LockedConversation,
  room: store.Room,
  message: store.MessageWithFiles,
  words: string,
): Promise<void> {
  const { engine, tx } = locked;
  const { id, userId, at } = message;
  const [cast, recent, cued] = await Promise.all([
    membersOf(locked, room),
    store.recentLines(tx, room.key, LINES_IN_VIEW),
    store.cuedWith(tx, [id]),
  ]);
  // The rules that go by the talk were applied when the line was posted, so only names count here.
  const respond = room.respond === 'manual' ? 'manual' : 'mentioned';
  const line = { userId, personaId: null, text: words, mentions: [], replyTo: null, at };
  const view = { respond, cast, recent: recent.filter(({ seq }) => seq < message.seq) } as const;
  const { toPersonas, answering } = whoAnswers(line, view, [], engine.random);
  if (toPersonas.length === 0) return;

  await store.saveAddressees(tx, id, [...new Set([...(message.toPersonas ?? []), ...toPersonas])]);
  const hasLine = (personaId: string): boolean =>
    cued.some(({ personaKey }) => personaKey === keysOf(room, [personaId])[0]);
  const others = answering.filter(({ personaId }) => !hasLine(personaId));
  await cuePersonas(locked, others, message, { userId, hop: 0, urgent: false });
}
