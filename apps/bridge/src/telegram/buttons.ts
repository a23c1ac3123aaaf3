import type { InlineKeyboardMarkup } from 'grammy/types';
import type { Outgoing } from '../platform.ts';

/** Makes a prompt's two buttons. Their data has room for a `callId` of 62 bytes. */
export const keyboardOf = ({ callId, approve, deny }: NonNullable<Outgoing['buttons']>): InlineKeyboardMarkup => ({
  inline_keyboard: [
    [
      { text: approve, callback_data: `y:${callId}` },
      { text: deny, callback_data: `n:${callId}` },
    ],
  ],
});

/** Reads a button's data. It gives undefined for a button that the bridge did not make. */
export function decisionIn(data = ''): { callId: string; approve: boolean } | undefined {
  const [, choice, callId] = /^([yn]):(.+)$/.exec(data) ?? [];
  return callId ? { callId, approve: choice === 'y' } : undefined;
}
