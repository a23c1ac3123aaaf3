// Replays labelled chats through the API, and scores `addressedTo` by pairs of a line and a persona.
import type { Room, RoomReceipt } from '@kith/contracts';
import type { Api } from '@kith/fixtures/api';
import type { Chat } from './chats.ts';

interface Judged {
  labelled: string[];
  judged: string[];
}

/** The room is paused, so the personas say only what the file has them say. A line without text cannot be posted. */
async function replay(api: Api, { personas, lines }: Chat, ids: string[], respond: string): Promise<Judged[]> {
  const room = await api.post<Room>('/v1/rooms', { personaIds: ids, respond, paused: true });
  const users = [...new Set(lines.map(({ from }) => from))];
  const results: Judged[] = [];
  for (const { from, text, for: labelled = [] } of lines) {
    const personaId = ids[personas.indexOf(from)];
    const writer = personaId ? { personaId } : { userId: `${room.id}-${users.indexOf(from)}`, userName: from };
    const receipt = text.trim() && (await api.post<RoomReceipt>(`/v1/rooms/${room.id}/messages`, { ...writer, text }));
    const judged = receipt ? receipt.addressedTo.flatMap((id) => personas[ids.indexOf(id)] ?? []) : [];
    if (!personaId) results.push({ labelled: [...new Set(labelled)], judged });
  }
  return results;
}

function scoreOf(results: Judged[]): string {
  const count = (of: (result: Judged) => string[]): number => results.flatMap(of).length;
  const right = count(({ labelled, judged }) => judged.filter((name) => labelled.includes(name)));
  const [given, wanted] = [count(({ judged }) => judged), count(({ labelled }) => labelled)];
  const share = (part: number, whole: number): string => (whole > 0 ? (part / whole).toFixed(3) : 'none');
  const scores = `precision ${share(right, given)}, recall ${share(right, wanted)}, F1 ${share(2 * right, given + wanted)}`;
  return `${scores} (${results.length} lines, ${wanted} labels)`;
}

export async function measureAddressing(api: Api, chats: Chat[]): Promise<void> {
  const natural: Judged[][] = [];
  const byName: Judged[][] = [];
  for (const [at, chat] of chats.entries()) {
    console.error(`Replaying chat ${at + 1} of ${chats.length}`);
    const ids: string[] = [];
    for (const displayName of chat.personas) ids.push(await api.persona({ displayName }));
    natural.push(await replay(api, chat, ids, 'natural'));
    byName.push(await replay(api, chat, ids, 'mentioned'));
  }
  console.log(`addressedTo: ${scoreOf(natural.flat())}. The target is an F1 of 0.80`);
  for (const [half, name] of ['even', 'odd'].entries())
    console.log(`  chats with an ${name} index: ${scoreOf(natural.filter((_, at) => at % 2 === half).flat())}`);
  console.log(`Names alone: ${scoreOf(byName.flat())}`);
}
