// Posts a prompt and takes its buttons away. While it is open, a cursor on the call's chat says how far it has come.
import { type ActionCall, LIMITS } from '@kith/contracts';
import { type Bot, idsOf } from '../bot.ts';
import { type Cursor, cursorOf } from '../cursors.ts';
import { findMessage } from '../inbound/find.ts';
import { nameInRoom, personaOf, roomOf } from '../lookups.ts';
import { botNameOf, chatIdOf, chatOf, roomIdOf, type Scope, takesPartIn } from '../names.ts';
import { change, keyOf, send } from '../outbound/write.ts';
import type { Address, Press } from '../platform.ts';
import { GONE, ignoring, withRetries } from '../retries.ts';
import { isByOperator, readCall } from './press.ts';
import { ANSWERS, BUTTONS, type Names, promptTexts } from './wording.ts';

/** A call, as its events name it. */
export type Called = Scope & Pick<ActionCall, 'name' | 'approval'> & { callId: string };

interface Posted {
  /** How many of its messages were sent, and when the next one was begun if its outcome is not recorded. */
  parts: number;
  since?: number | undefined;
  /** The message with the buttons. */
  id?: string | undefined;
  threadId?: string | undefined;
}

const cursorFor = (bot: Bot, called: Called): Cursor =>
  cursorOf(bot, `${botNameOf(bot)}:prompt:${called.callId}`, chatIdOf(called));

async function readPosted(cursor: Cursor): Promise<Posted | undefined> {
  const stored = await cursor.read();
  return stored === undefined ? undefined : JSON.parse(stored);
}

export function addressOf(bot: Bot, called: Called): Address | undefined {
  if (called.approval === 'user') return chatOf(bot, called)?.address;
  const channelId = bot.settings.approvals?.channel;
  return called.approval === 'operator' && channelId ? { kind: 'group', channelId } : undefined;
}

async function namesIn(bot: Bot, { personaId, roomId, conversationId: id, userId }: ActionCall): Promise<Names> {
  const persona = (await personaOf(bot, personaId).catch(ignoring('persona_not_found')))?.displayName ?? personaId;
  if (roomId)
    return {
      persona,
      user: await nameInRoom(bot, roomId, userId),
      room: (await roomOf(bot, roomId)).name ?? undefined,
    };
  const { userName } = await withRetries(bot, () => bot.kith.request('get', '/v1/conversations/{id}', { id }));
  return { persona, user: userName ?? undefined, room: undefined };
}

const textsOf = async (bot: Bot, call: ActionCall): Promise<string[]> =>
  promptTexts(call, await namesIn(bot, call), bot.platform.limits.textLength);

/** Posts what is not yet posted of a waiting call's prompt. */
export async function postPrompt(bot: Bot, called: Called, to: Address): Promise<void> {
  const { callId } = called;
  const cursor = cursorFor(bot, called);
  const [call, posted] = await Promise.all([readCall(bot, callId), readPosted(cursor)]);
  // A prompt that may be showing is followed up even if its call has ended, so that its buttons can be taken away.
  if (!call || posted?.id || (call.status !== 'waiting' && !posted?.since)) return;
  const texts = await textsOf(bot, call);
  const store = (place: Posted): Promise<void> =>
    cursor.write(JSON.stringify({ ...place, threadId: to.threadId }), { whileStopping: !place.since });

  for (const [at, text] of texts.entries()) {
    if (at < (posted?.parts ?? 0)) continue;
    const buttons = at === texts.length - 1 ? { callId, ...BUTTONS } : undefined;
    const outcome = await send(
      bot,
      to,
      { key: keyOf(bot, callId, at), text, buttons },
      {
        since: at === posted?.parts ? posted.since : undefined,
        // This read fails if the user was erased, and waits while Kith could not record a send.
        check: () => cursor.read(),
        intend: (since) => store({ parts: at, since }),
        record: (id) => store({ parts: at + 1, id: buttons && id }),
      },
    );
    // Buttons without all the arguments before them would ask for a blind decision.
    if (typeof outcome !== 'string')
      return bot.log.error({ ...idsOf(bot), callId, error: outcome.message }, 'The platform refuses a prompt');
  }
}

/** Tells whether a room's message is a bubble or an open prompt. A press with forged data could name either. */
async function isInUse(bot: Bot, address: Address & { kind: 'group' }, messageId: string): Promise<boolean> {
  // This look-up comes first, since it waits for a send that is under way to be recorded.
  if (await findMessage(bot, address, messageId)) return true;
  const query = { roomId: roomIdOf(bot, address), status: 'waiting', limit: LIMITS.page } as const;
  const waiting = await withRetries(bot, () => bot.kith.request('get', '/v1/action-calls', { query })).catch(
    ignoring(...GONE),
  );
  for (const call of waiting?.data ?? [])
    if ((await readPosted(cursorFor(bot, { ...call, callId: call.id })))?.id === messageId) return true;
  return false;
}

/** Replaces a pressed prompt whose call was deleted with its chat or its user, of which no event tells. */
export async function removePrompt(bot: Bot, press: Press): Promise<void> {
  const { address, messageId } = press;
  if (address.kind === 'group' && !isByOperator(bot, press))
    if (!takesPartIn(bot, address.channelId) || (await isInUse(bot, address, messageId))) return;
  await change(bot, address, 'edit', () => bot.platform.edit(address, messageId, ANSWERS.gone));
}

/** Takes a prompt's buttons away, adds how it ended, and deletes its cursor. */
export async function closePrompt(bot: Bot, called: Called, address: Address, ending: string): Promise<void> {
  const cursor = cursorFor(bot, called);
  const posted = await readPosted(cursor);
  if (!posted) return;
  const { id, threadId } = posted;
  if (id) {
    const to = { ...address, threadId };
    const call = await readCall(bot, called.callId);
    const text = `${call ? (await textsOf(bot, call)).at(-1) : called.name}\n\n${ending}`;
    await change(bot, to, 'edit', () => bot.platform.edit(to, id, text));
  }
  await cursor.delete();
}
