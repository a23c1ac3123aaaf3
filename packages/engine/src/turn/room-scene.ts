// What a reply's prompt knows of a room.
import { labelsFor, type RoomScene, type Spoken } from '@kith/brain';
import type { Recalled } from '@kith/core';
import type * as store from '@kith/store';
import { userNameOf } from '../conversation/audience.ts';

interface InView {
  recalled: Recalled[];
  latest: store.HistoryLine[];
  pending: store.HistoryLine[];
}

/** Labels everyone whom a prompt may name. Gives undefined for a direct chat. */
export function roomSceneOf(snapshot: store.Snapshot, { recalled, latest, pending }: InView): RoomScene | undefined {
  const { room, persona, user } = snapshot;
  if (!room) return undefined;
  // A later name replaces an earlier one, so the oldest sources come first.
  const speakers: Spoken[] = [
    ...recalled.flatMap(({ speaker }) => (speaker ? { ...speaker, speakerName: speaker.name } : [])),
    { userId: user.id, speakerName: userNameOf(snapshot) },
    ...[...latest, ...pending].sort((a, b) => a.at - b.at || a.seq - b.seq),
  ];
  const labels = labelsFor(room.cast, speakers);
  return { name: room.name, personaId: persona.id, castIds: room.cast.map(({ id }) => id), labels, atRisk: [] };
}
