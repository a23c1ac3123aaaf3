import { randomUUID } from 'node:crypto';
import type { KithClient } from '@kith/client';
import { waitForReply } from '@kith/client/waiting';
import { type Message, type Receipt, SECOND } from '@kith/contracts';
import { z } from 'zod';
import { answeringReactions, extrasOf } from './extras.ts';
import { asPending, namingClientId, waiting } from './sending.ts';
import { conversationOf, paging, personaId, tool, userId } from './tool.ts';

const brief = ({ author, text, at, status, ...rest }: Message): object => ({
  author,
  text,
  at,
  status,
  ...extrasOf(rest),
});

async function replyTo(kith: KithClient, receipt: Receipt, waitMs: number, ended: AbortSignal): Promise<object> {
  const { conversationId: id, expectedAt } = receipt;
  const farOff = expectedAt === null || Date.parse(expectedAt) > Date.now() + waitMs;
  // A repeated message gets its first receipt again, so availability is read afresh: the persona may be back.
  const { availability, paused } = farOff
    ? await kith.request('get', '/v1/conversations/{id}', { id })
    : { availability: undefined, paused: false };
  const away = paused || (availability !== undefined && availability.mode !== 'online');
  const { state, messages, failure, sent } = await waitForReply(
    kith,
    receipt,
    away ? Math.min(waitMs, SECOND) : waitMs,
    ended,
  );
  const outlook = state === 'pending' && away ? { expectedAt, availability, paused } : {};
  return { state, messages: messages.map(brief), ...answeringReactions(sent), failure, ...outlook };
}

export const messageTools = {
  send_message: tool({
    description:
      "Send a user's message to a persona, and wait for the whole reply, which may be only an emoji in `reactions`. If `state` is `pending`, the persona is away or still writing: call again later with the same text and `clientId`, which sends nothing new. Always pass `system` messages on to the user.",
    effect: 'acts',
    input: {
      personaId,
      userId,
      text: z.string(),
      userName: z.string().optional(),
      ...waiting,
    },
    async run(kith, { waitSeconds, clientId = randomUUID(), ...message }, ended) {
      const receipt = await kith.sendMessage({ ...message, clientId }).catch(namingClientId(clientId));
      const reply = await replyTo(kith, receipt, Math.ceil(waitSeconds * SECOND), ended).catch(asPending);
      return { ...reply, clientId, conversationId: receipt.conversationId };
    },
  }),
  list_messages: tool({
    description:
      "Read a conversation, newest first, with the persona's reminders and whatever else it wrote by itself.",
    effect: 'reads',
    input: { personaId, userId, ...paging },
    async run(kith, { personaId, userId, ...page }) {
      const id = await conversationOf(kith, { personaId, userId });
      const { data, nextCursor } = await kith.request('get', '/v1/conversations/{id}/messages', {
        id,
        query: { ...page, order: 'desc' },
      });
      return { data: data.map(brief), nextCursor };
    },
  }),
};
