import type { ActionCall } from '@kith/contracts';
import type { Bot } from '../bot.ts';
import { chatKeyOf, chatOf, roomPrefixOf, userIdOf } from '../names.ts';
import type { Press } from '../platform.ts';
import { GONE, hasCode, ignoring, withRetries } from '../retries.ts';
import { ANSWERS, endingOf } from './wording.ts';

export const readCall = (bot: Bot, id: string): Promise<ActionCall | undefined> =>
  withRetries(bot, () => bot.kith.request('get', '/v1/action-calls/{id}', { id })).catch(ignoring(...GONE));

export function isByOperator({ settings: { approvals } }: Bot, { address, user }: Press): boolean {
  return address.kind === 'group' && address.channelId === approvals?.channel && approvals.operators.includes(user.id);
}

/** A button's data can be forged, so only Kith's record of the call says who may decide it, and where. */
function mayDecide(bot: Bot, call: ActionCall, press: Press): boolean {
  const isOurs = call.roomId?.startsWith(roomPrefixOf(bot)) ?? call.personaId === bot.settings.personaId;
  if (!isOurs) return false;
  if (call.approval === 'operator') return isByOperator(bot, press);
  const chat = chatOf(bot, call);
  const isThere = chat !== undefined && chatKeyOf(chat.address) === chatKeyOf(press.address);
  return call.approval === 'user' && isThere && call.userId === userIdOf(bot, press.user.id);
}

export interface Verdict {
  outcome: 'accepted' | 'late' | 'refused' | 'gone';
  /** What the one who pressed is told. */
  answer: string;
  /** The call, if it no longer waits. */
  ended?: ActionCall | undefined;
}

const GONE_CALL: Verdict = { outcome: 'gone', answer: ANSWERS.gone };

/** Passes a press on to Kith, if it is the right person's. Kith lets the first decision win. */
export async function decide(bot: Bot, press: Press): Promise<Verdict> {
  const { callId: id, approve } = press;
  const call = /^[\w-]{1,100}$/.test(id) ? await readCall(bot, id) : undefined;
  if (!call) return GONE_CALL;
  if (!mayDecide(bot, call, press)) return { outcome: 'refused', answer: ANSWERS.notYours };
  try {
    const ended = await withRetries(bot, () =>
      bot.kith.request('post', '/v1/action-calls/{id}/decision', { id, body: { approve } }),
    );
    return { outcome: 'accepted', answer: endingOf(ended.status), ended };
  } catch (error) {
    if (hasCode(error, ...GONE)) return GONE_CALL;
    if (!hasCode(error, 'already_decided')) throw error;
    const now = await readCall(bot, id);
    return { outcome: 'late', answer: ANSWERS.late, ended: now?.status === 'waiting' ? undefined : now };
  }
}
