// Makes a group's room, and keeps its cast in step with the config.
import { KithError, LIMITS, type Room } from '@kith/contracts';
import { type Bot, idsOf } from '../bot.ts';
import { roomOf } from '../lookups.ts';
import { roomIdOf, userIdOf } from '../names.ts';
import { type Address, type Incoming, PlatformError, type ThreadStart } from '../platform.ts';
import { hasCode, ignoring, withRetries } from '../retries.ts';
import { clip } from './clip.ts';
import { findMessage } from './find.ts';

type Group = Address & { kind: 'group' };

/** The bridge's part of a room's metadata: the cast that the config last gave it, and the time of its first line. */
function notesOf({ metadata }: Room): { cast: string[]; since: number | undefined } {
  const { cast, since } = Object(metadata.bridge);
  return { cast: Array.isArray(cast) ? cast : [], since: typeof since === 'number' ? since : undefined };
}

const castOf = ({ settings }: Bot): string[] => [settings.personaId, ...settings.cast];

/** Applies only what has changed in the config, so that personas that an operator added or removed stay so. */
async function updateCast(bot: Bot, room: Room): Promise<void> {
  const [cast, notes] = [castOf(bot), notesOf(room)];
  if (JSON.stringify(cast) === JSON.stringify(notes.cast)) return;
  const {
    id,
    metadata,
    personaIds: seated,
  } = await withRetries(bot, () => bot.kith.request('get', '/v1/rooms/{id}', { id: room.id }));
  const kept = seated.filter((each) => cast.includes(each) || !notes.cast.includes(each));
  const added = cast.filter((each) => !notes.cast.includes(each));
  const newHost = cast[0] === notes.cast[0] && kept.length > 0 ? [] : cast.slice(0, 1);
  const body = {
    personaIds: [...new Set([...newHost, ...kept, ...added])],
    metadata: { ...metadata, bridge: { ...notes, cast } },
  };
  const changed = await withRetries(bot, () => bot.kith.request('patch', '/v1/rooms/{id}', { id, body })).catch(
    ignoring('invalid_request', 'persona_not_found'),
  );
  if (changed) bot.rooms.set(id, changed);
  else bot.log.error({ ...idsOf(bot), roomId: id }, 'A room cannot take the cast in the config, and keeps its own');
}

async function readStart(bot: Bot, thread: Group): Promise<ThreadStart | undefined> {
  return bot.platform.threadStart?.(thread, bot.signal).catch((error: unknown) => {
    if (!(error instanceof PlatformError) || error.kind === 'unusable') throw error;
    bot.log.warn({ ...idsOf(bot), error: error.message }, "A thread's first message cannot be read");
    return undefined;
  });
}

/** Stores the message that a thread was started from as the first of its room. Nobody answers it. */
async function importStart(bot: Bot, thread: Group, first: Incoming): Promise<void> {
  const start = await readStart(bot, thread);
  if (!start || start.messageId === first.messageId) return;
  const group: Group = { kind: 'group', channelId: thread.channelId };
  const parent = await roomOf(bot, roomIdOf(bot, group)).catch(ignoring('room_not_found'));
  const known = parent && (await findMessage(bot, group, start.messageId));
  // A user's line that the group's room should have, and has not, was deleted or erased. It must not come back.
  if (parent && !known && start.userId && start.at >= (notesOf(parent).since ?? 0)) return;
  if (known?.author === 'system') return;

  const id = roomIdOf(bot, thread);
  const writer = known?.personaId
    ? { personaId: known.personaId }
    : { userId: userIdOf(bot, start.userId ?? 'bot'), userName: clip(start.name, LIMITS.id) };
  const text = clip(known?.text || start.text, LIMITS.text);
  const messages = [{ ...writer, clientId: start.messageId, text, at: new Date(start.at).toISOString() }];
  if (text.trim())
    await withRetries(bot, () => bot.kith.request('post', '/v1/rooms/{id}/history', { id, body: { messages } })).catch(
      ignoring('client_id_conflict', 'invalid_request'),
    );
}

/** Stops the bot if its settings name a persona or a collection that is gone. Its lines then wait, and are not skipped. */
function blameSettings(error: unknown): never {
  const isOfSettings =
    hasCode(error, 'persona_not_found', 'collection_not_found') ||
    (hasCode(error, 'invalid_request') && error.errors.some(({ path }) => /^(personaIds|collections)/.test(path)));
  if (!isOfSettings) throw error;
  const why = (error as Error).message;
  throw new KithError('invalid_settings', `No room can be made with the bot's \`cast\` and \`room\`. ${why}`);
}

/** Makes the room of a line that has none. `afterGroup` resolves when the earlier lines of a thread's group are stored. */
export async function createRoom(bot: Bot, address: Group, first: Incoming, afterGroup: Promise<void>): Promise<void> {
  const [id, cast] = [roomIdOf(bot, address), castOf(bot)];
  const name = first.title ? clip(first.title, LIMITS.id) : null;
  const body = { ...bot.settings.room, id, name, personaIds: cast, metadata: { bridge: { cast, since: first.at } } };
  const room = await withRetries(bot, () => bot.kith.request('post', '/v1/rooms', { body }))
    .catch(ignoring('room_exists'))
    .catch(blameSettings);
  if (room) bot.rooms.set(id, room);
  if (address.threadId) await afterGroup.then(() => importStart(bot, address, first));
}

/** Has a line's room ready for it. */
export async function prepareRoom(bot: Bot, address: Group, line: Incoming, afterGroup: Promise<void>): Promise<void> {
  const id = roomIdOf(bot, address);
  const isFresh = bot.rooms.get(id) === undefined;
  const room = await roomOf(bot, id).catch(ignoring('room_not_found'));
  // A room that was made for this very line may have lost its thread's start to a crash.
  if (!room || (isFresh && notesOf(room).since === line.at)) await createRoom(bot, address, line, afterGroup);
  if (room) await updateCast(bot, room);
}
