// A direct chat's turn reads what its user wrote in rooms. A key that is bound to the chat's persona may not see all of
// those rooms, so this file takes their lines and names out of what such a key is shown.
import * as store from '@kith/store';
import type { Note } from '../conversation/trace.ts';
import { IN_ROOM } from './stale.ts';

const SEARCHED = 'turn.rooms.searched';
const WITHHELD = 'The prompt is left out, since it may have lines of a room that this key does not reach.';

export const noteRoomsSearched = (roomKeys: string[]): Note => ({ name: SEARCHED, data: { roomKeys } });

/** Takes away a search's result if it has a room's line. A result does not say which room that was. */
export function withoutRoomFinds<Call extends Pick<store.CallRow, 'name' | 'result'>>(call: Call): Call {
  return call.name === 'search_memory' && call.result?.includes(`"${IN_ROOM}":`) ? { ...call, result: null } : call;
}

async function mayShowOtherRooms(sql: store.Sql, trace: store.TraceEntry[], personaIds: string[]): Promise<boolean> {
  const searched = new Set(trace.flatMap(({ name, data }) => (name === SEARCHED ? (data.roomKeys as string[]) : [])));
  // A prompt repeats what earlier searches found, also once the persona has left the room.
  if (searched.size === 0) return JSON.stringify(trace).includes(IN_ROOM);
  const rooms = await store.readersOfRooms(sql, [...searched], []);
  return rooms.filter((room) => store.isRoomVisible({ personaIds }, room)).length < searched.size;
}

function withoutRoomLines({ data, ...entry }: store.TraceEntry): store.TraceEntry {
  const memories = data.memories as store.Recalled[] | undefined;
  const hidden = {
    ...(memories && { memories: memories.filter(({ room }) => room === undefined) }),
    ...('prompt' in data && { prompt: [], note: WITHHELD }),
    ...(data.action === 'search_memory' && 'result' in data && { result: null }),
  };
  return { ...entry, data: { ...data, ...hidden } };
}

/** Gives a direct chat's trace as a key that is bound to these personas may see it. */
export async function traceWithin(
  sql: store.Sql,
  trace: store.TraceEntry[],
  personaIds: string[],
): Promise<store.TraceEntry[]> {
  if (!(await mayShowOtherRooms(sql, trace, personaIds))) return trace;
  return trace.filter(({ name }) => name !== SEARCHED).map(withoutRoomLines);
}
