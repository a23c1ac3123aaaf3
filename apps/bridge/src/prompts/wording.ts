// What a prompt says. A model wrote the arguments and a user chose their own name, so both are shown as JSON.
import type { ActionCall } from '@kith/contracts';
import { split } from '../outbound/split.ts';

export const BUTTONS = { approve: 'Approve', deny: 'Deny' };

/** A prompt's last message keeps this much room for its ending. */
const ENDING_LENGTH = 120;

/** Characters that cannot be seen, or that break a line or turn its direction. */
const HIDDEN = /(?![\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

const escaped = (character: string): string =>
  character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

const visible = (value: unknown): string => JSON.stringify(value, null, 1).replace(HIDDEN, escaped);

const nameOf = (name: string, most = 64): string => visible([...name].slice(0, most).join(''));

export interface Names {
  persona: string;
  user: string | undefined;
  room: string | undefined;
}

function headingOf(call: ActionCall, { persona, user, room }: Names): string {
  const asks = `${nameOf(persona)} asks to run ${call.name}`;
  if (call.approval === 'user')
    return call.roomId && user ? `${asks} for ${nameOf(user)}, who alone can decide.` : `${asks}.`;
  const who = call.userId ? `${user ? `${nameOf(user)} ` : ''}${visible(call.userId)}` : 'nobody';
  const where = call.roomId
    ? `${room ? `${nameOf(room)} ` : ''}${visible(call.roomId)}`
    : `direct, ${call.conversationId}`;
  return `${asks}.\nUser: ${who}\nChat: ${where}`;
}

/** Gives a prompt's messages. The last has the buttons. Arguments that do not fit in it come before it, whole. */
export function promptTexts(call: ActionCall, names: Names, textLength: number): string[] {
  const whole = `${headingOf(call, names)}\nArguments: ${visible(call.arguments)}`;
  if (whole.length + ENDING_LENGTH <= textLength) return [whole];
  const parts = split(whole, textLength - 20);
  return [
    ...parts.map((part, at) => `(${at + 1}/${parts.length})\n${part}`),
    `Run ${call.name} with the arguments above (${parts.length} ${parts.length === 1 ? 'part' : 'parts'})?`,
  ];
}

/** Says how a call's wait ended. `by` is the name of the operator who pressed. */
export function endingOf(status: ActionCall['status'], by?: string): string {
  if (status === 'expired') return 'Expired.';
  if (status === 'refused' || status === 'invalid') return 'Cancelled.';
  const signed = by ? ` by ${nameOf(by, 32).slice(0, ENDING_LENGTH - 20)}` : '';
  return `${status === 'denied' ? 'Denied' : 'Approved'}${signed}.`;
}

export const ANSWERS = {
  notYours: 'This is not yours to decide.',
  gone: 'This request no longer exists.',
  late: 'This was already decided, or has expired.',
};
