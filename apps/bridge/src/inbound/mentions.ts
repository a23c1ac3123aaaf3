import { LIMITS, type Persona } from '@kith/contracts';
import type { Bot } from '../bot.ts';
import { personaOf, roomOf } from '../lookups.ts';
import { userIdOf } from '../names.ts';
import type { Incoming } from '../platform.ts';
import { ignoring } from '../retries.ts';

const TITLE = /^(the|dr|mr|mrs|ms|miss|prof|sir|old)\.?$/i;

const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** Matches a name that is not part of a longer word. Scripts without case often have no spaces either. */
const asWord = (name: string): RegExp =>
  new RegExp(`(?<![\\p{LC}\\p{N}])${name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![\\p{LC}\\p{N}])`, 'iu');

/** Gives where a text first names a persona, or Infinity. */
function firstNaming(text: string, { displayName, inRooms }: Persona): number {
  const firstName = displayName.split(/\s+/).find((word) => !TITLE.test(word)) ?? '';
  const names = [displayName, firstName, ...(inRooms?.nicknames ?? [])].map(folded).filter(Boolean);
  return Math.min(...names.map((name) => asWord(name).exec(text)?.index ?? Infinity));
}

/**
 * Gives a group's line with its `mentions`. One bot is the whole cast, so its mention is for the persona that the line
 * names first, or else the one that it replies to, or else the host.
 */
export async function withMentions(
  bot: Bot,
  roomId: string,
  { text, mentions: given }: Incoming,
  repliedTo: string | undefined,
): Promise<{ text: string; mentions: string[] }> {
  const { identity, settings } = bot;
  const mentions = given.flatMap((id) => (id === identity.userId ? [] : userIdOf(bot, id))).slice(0, LIMITS.page - 1);
  if (!given.includes(identity.userId)) return { text, mentions };

  const { personaIds } = await roomOf(bot, roomId);
  const host = personaIds.includes(settings.personaId) ? settings.personaId : (personaIds[0] ?? '');
  const rest = text.replace(asWord(`@${identity.name.replace(/^@/, '')}`), '').replace(/^[\s,:]+/, '');
  const searched = folded(rest.slice(0, LIMITS.text));
  let meant = { id: repliedTo && personaIds.includes(repliedTo) ? repliedTo : host, at: Infinity };
  for (const id of personaIds.length > 1 ? personaIds : []) {
    const persona = await personaOf(bot, id).catch(ignoring('persona_not_found'));
    const at = persona ? firstNaming(searched, persona) : Infinity;
    if (at < meant.at) meant = { id, at };
  }
  // A bot often has its host's name, and Kith would take that for a call to the host too.
  return { text: meant.id === host || !rest ? text : rest, mentions: [meant.id, ...mentions] };
}
