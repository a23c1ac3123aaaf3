// Sets a village's triggers, and reads what became of them.
import { type ChatOccurrence, MINUTE, type Random, SECOND, type ShownTrigger } from '@kith/contracts';
import type { Client } from './client.ts';
import type { Booked, Evidence } from './evidence.ts';
import { markOf, villageOf } from './names.ts';
import type { User } from './user.ts';

/** Gives a cron for the next two minutes and no others. If those lie in two hours, it goes by a zone where they do not. */
function twice(now: number): { fields: object; times: number[] } {
  const first = Math.ceil((now + 2 * SECOND) / MINUTE) * MINUTE;
  const [timezone, ahead] = new Date(first).getUTCMinutes() === 59 ? ['Asia/Kolkata', 330 * MINUTE] : ['UTC', 0];
  const wall = new Date(first + ahead);
  const cron = `${wall.getUTCMinutes()},${wall.getUTCMinutes() + 1} ${wall.getUTCHours()} ${wall.getUTCDate()} * *`;
  return { fields: { cron, timezone }, times: [first, first + MINUTE] };
}

function once(now: number, random: Random): { fields: object; times: number[] } {
  const at = now + Math.floor(random() * 90 * SECOND);
  return { fields: { at: new Date(at).toISOString() }, times: [at] };
}

/** Gives the fields that aim a trigger at a user's chat or at their persona, and the chats that it is then to reach. */
function aim(target: Booked['target'], { chat, last }: User, users: User[]): { fields: object; chatIds: string[] } {
  if (target !== 'persona')
    return { fields: { [target === 'room' ? 'roomId' : 'conversationId']: last.chatId }, chatIds: [last.chatId] };
  const reached = users.filter((user) => user.chat.personaId === chat.personaId);
  return { fields: { personaId: chat.personaId }, chatIds: reached.map((user) => user.last.chatId) };
}

/**
 * Sets a trigger of each kind on a direct chat, a room and a persona. Each user must have written by then. Villages take
 * turns in which kind says a text and which gives an instruction.
 */
export async function bookTriggers(client: Client, users: User[], now: number, random: Random): Promise<Booked[]> {
  const booked: Booked[] = [];
  for (const target of ['chat', 'room', 'persona'] as const)
    for (const kind of ['repeating', 'once'] as const) {
      const fitting = users.filter(({ chat }) => Boolean(chat.roomId) === (target === 'room'));
      const user = fitting[Math.floor(random() * fitting.length)] as User;
      const village = villageOf(user.chat);
      const { fields: aimed, chatIds } = aim(target, user, users);
      const { fields: timed, times } = kind === 'once' ? once(now, random) : twice(now);
      const clientId = `${village} ${target} ${kind}`;
      const secret = target === 'persona' ? [] : markOf(target === 'room' ? { roomId: user.chat.roomId } : user.chat);
      const words = ['trigger', clientId, secret].flat().join(' ');
      const deed = (Number(village.slice(1)) + Number(kind === 'once')) % 2 ? { instruction: words } : { text: words };
      const request = { clientId, ...aimed, ...timed, ...deed };
      const { id, createdAt } = (await client.ask<ShownTrigger>([201], 'POST', '/v1/triggers', request)).body;
      // A cron that a fault held up has no occurrence from before it was made.
      const due = kind === 'once' ? times : times.filter((at) => at > Date.parse(createdAt));
      booked.push({ id, kind, target, chatIds, times: due, ...(deed.text && { text: deed.text }) });
      client.stage.journal.add(village, 'booked', booked.at(-1) as Booked);
    }
  return booked;
}

export async function occurrencesOf(client: Client, { id, target, chatIds }: Booked): Promise<Evidence['occurrences']> {
  if (target === 'persona') {
    const listed = await client.all<ChatOccurrence>(`/v1/triggers/${id}/occurrences`);
    return listed.map(({ conversationId, ...last }) => ({ ...last, triggerId: id, chatId: conversationId }));
  }
  const { last } = await client.get<ShownTrigger>(`/v1/triggers/${id}`);
  return last ? [{ ...last, triggerId: id, chatId: chatIds[0] as string }] : [];
}

/** Tells whether a trigger's last occurrence has ended in each of its chats. */
export async function isOver(client: Client, trigger: Booked): Promise<boolean> {
  const lastAt = trigger.times.at(-1);
  if (lastAt === undefined) return true;
  const occurrences = await occurrencesOf(client, trigger);
  const ended = occurrences.filter(({ at, outcome }) => Date.parse(at) >= lastAt && outcome !== 'waiting');
  return ended.length >= trigger.chatIds.length;
}
