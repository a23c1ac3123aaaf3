import { clipped } from '@kith/brain';
import { localTime } from '@kith/core';
import type * as store from '@kith/store';
import type { SendMailOptions } from 'nodemailer';
import { userNameOf } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';

/** Matches the colon of a scheme, a dot before what may be a domain, and the last dot of an IP address. */
const LINK_MARK = /:(?=[/\\]{2})|(?<=www)\.|(?<=[^\s.])\.(?=\p{L}[\p{L}\p{M}])|(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)/giu;

/** Mail programs make a link of whatever looks like an address, even in plain text. They leave `example[.]com` alone. */
const unlinked = (text: string): string => text.replace(LINK_MARK, '[$&]');

/** Keeps a name on one short line. It can neither turn the text around it, nor begin a header's encoded word. */
function plain(name: string): string {
  const line = name.replace(/[\s\p{Cc}\p{Bidi_Control}]+|(?<==)(?=\?)/gu, ' ').trim();
  return unlinked(clipped(line, 60));
}

function titleOf(chat: LockedConversation): string {
  if (chat.room) return `the room ${plain(chat.room.name ?? chat.room.id)}`;
  const user = userNameOf(chat);
  return `${user ? `${plain(user)}'s` : 'a'} chat with ${plain(chat.persona.displayName)}`;
}

/** Composes a digest's mail in plain text. Each line of the digest is quoted, so that none can pose as Kith's own. */
export function letterOf(
  chat: LockedConversation,
  digest: store.DigestRow,
  mail: store.MailRow,
  token: string,
): SendMailOptions {
  const { mailFrom = '', publicUrl = '' } = chat.engine.config;
  const link = new URL(`${publicUrl.replace(/\/+$/, '')}/unsubscribe/${token}`).href;
  const zone = (!chat.room && chat.user.timezone) || chat.persona.timezone;
  const days = new Set([digest.fromAt, digest.untilAt].map((at) => localTime(at, zone).date));
  const subject = `Digest of ${titleOf(chat)}, ${[...days].join(' to ')}`;
  const quoted = unlinked(digest.text ?? '')
    .split(/[\n\u2028\u2029]/)
    .map((line) => `> ${line}`);
  return {
    from: mailFrom,
    to: { name: '', address: mail.address },
    subject,
    messageId: `<${digest.id}.${mail.place}@${/@([^@>]+)>?$/.exec(mailFrom)?.[1]}>`,
    headers: {
      'Auto-Submitted': 'auto-generated',
      'List-Unsubscribe': { prepared: true, value: `<${link}>` },
      'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
    },
    text: [
      'An AI wrote this digest of a chat with an AI character. It may contain mistakes.',
      quoted.join('\n'),
      ...(digest.leftOut > 0 ? [`Messages that the AI would not read, and left out: ${digest.leftOut}.`] : []),
      `To get no more digests of this chat, open:\n${link}\n`,
    ].join('\n\n'),
  };
}
