// What a reply's prompt knows of a room.

import { labelsFor, type RoomScene, type Scene, type Spoken } from '@kith/brain';
import type { Recalled } from '@kith/core';
import * as store from '@kith/store';
import { userNameOf } from '../conversation/audience.ts';
import { referredSpeakers } from './references.ts';

interface InView {
  recalled: Recalled[];
  latest: store.HistoryLine[];
  pending: store.HistoryLine[];
  calls: store.CallRow[];
  /** The ids of the users who may be at risk. */
  atRisk?: string[] | undefined;
  reactions?: Scene['reactions'];
}

/** Finds who was sent a helpline since an urgent turn's first line. Any other turn costs no query. */
export async function usersAtRisk(
  sql: store.Sql,
  { room, turn, user }: store.Snapshot,
  [first]: store.Unsettled[],
): Promise<string[]> {
  if (!room || !turn?.progress.urgent) return [];
  // An alarm after the answer opens a turn with no lines, which serves the one at risk.
  return first ? store.usersSentHelp(sql, room.key, first.seq) : [user.id];
}

/** Gives the operator's note on a line. In a room it says whose line, since a turn may answer several users. */
export function contextOf(line: store.Unsettled, room: RoomScene | undefined): string | null {
  return room && line.context ? `On the line of ${room.labels.of(line)}: ${line.context}` : line.context;
}

/** Labels everyone whom a prompt may name. Gives undefined for a direct chat. */
export function roomSceneOf(
  snapshot: store.Snapshot,
  { recalled, latest, pending, calls, atRisk = [], reactions }: InView,
): RoomScene | undefined {
  const { room, persona, user } = snapshot;
  if (!room) return undefined;
  // A later name replaces an earlier one, so the oldest sources come first.
  const speakers: Spoken[] = [
    ...referredSpeakers([...latest, ...pending], reactions),
    ...recalled.flatMap(({ speaker }) => (speaker ? { ...speaker, speakerName: speaker.name } : [])),
    ...calls.map(({ userId, userName }) => ({ userId, speakerName: userName ?? null })),
    { userId: user.id, speakerName: userNameOf(snapshot) },
    ...[...latest, ...pending].sort((a, b) => a.at - b.at || a.seq - b.seq),
  ];
  const labels = labelsFor(room.cast, speakers);
  return {
    name: room.name,
    personaId: persona.id,
    castIds: room.cast.map(({ id }) => id),
    labels,
    atRisk: atRisk.flatMap((userId) => labels.of({ userId }) ?? []),
  };
}
