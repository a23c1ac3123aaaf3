// Says who speaks in a group, or whom a notice is for.
import type { Bot } from '../bot.ts';
import { nameInRoom, personaOf, roomOf } from '../lookups.ts';
import type { Chat } from '../names.ts';
import type { Speaker } from '../platform.ts';
import { ignoring, withRetries } from '../retries.ts';

export interface Voice {
  prefix: string;
  speaker?: Speaker;
}

/** Begins a text that the bot says to one person in a group. An `@` could make the platform notify someone. */
export const addressedTo = (name: string | undefined): string => (name ? `→ ${name.replace(/\s+/g, ' ')}: ` : '');

async function speakerOf(bot: Bot, personaId: string, name: string): Promise<Speaker> {
  const persona = await personaOf(bot, personaId).catch(ignoring('persona_not_found'));
  if (!persona?.imageUrl) return { personaId, name };
  const load = (): Promise<Blob> =>
    withRetries(bot, () => bot.kith.download('/v1/personas/{id}/image', { id: personaId }));
  return { personaId, name, picture: { version: String(persona.version), load } };
}

/** The bot speaks as itself in a direct chat, and in a room that has only its own persona. */
export async function voiceOf(
  bot: Bot,
  chat: Chat,
  { personaId, userId, name }: { personaId?: string | undefined; userId?: string | undefined; name?: string | null },
): Promise<Voice> {
  if (chat.kind === 'conversation') return { prefix: '' };
  if (!personaId) return { prefix: addressedTo(userId && (await nameInRoom(bot, chat.id, userId))) };
  const { personas } = await roomOf(bot, chat.id);
  if (personaId === bot.settings.personaId && personas.length === 1) return { prefix: '' };
  const shown = name ?? personas.find(({ id }) => id === personaId)?.displayName ?? personaId;
  if (!bot.platform.speaksAsCast) return { prefix: `${shown}: ` };
  return { prefix: '', speaker: await speakerOf(bot, personaId, shown) };
}
