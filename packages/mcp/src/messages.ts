import { randomUUID } from 'node:crypto';
import { waitForReply } from '@kith/client/waiting';
import { type Message, SECOND } from '@kith/contracts';
import { z } from 'zod';
import { conversationOf, paging, personaId, tool, userId } from './tool.ts';

const brief = ({ author, text, at, status }: Message): object => ({ author, text, at, status });

export const messageTools = {
  send_message: tool({
    description:
      "Send a user's message to a persona, and wait for the whole reply. If `state` is `pending`, the persona is away or still writing: call again later with the same text and `clientId`, which sends nothing new. Always pass `system` messages on to the user.",
    effect: 'acts',
    input: {
      personaId,
      userId,
      text: z.string(),
      userName: z.string().optional(),
      clientId: z.string().optional().describe('Made for you, if left out.'),
      // Many clients give a tool one minute.
      waitSeconds: z.number().min(0).max(600).default(50),
    },
    async run(kith, { waitSeconds, clientId: given, ...message }, cancelled) {
      const clientId = given ?? randomUUID();
      const receipt = await kith.sendMessage({ ...message, clientId });
      const { conversationId, expectedAt, availability } = receipt;
      const waitMs = Math.ceil(waitSeconds * SECOND);
      // A repeat gets its first receipt again, whose estimate may be long out of date.
      const tooLate = given === undefined && (expectedAt === null || Date.parse(expectedAt) > Date.now() + waitMs);
      const { state, messages, failure } = await waitForReply(
        kith,
        receipt,
        tooLate ? Math.min(waitMs, SECOND) : waitMs,
        cancelled,
      );
      const outlook = state === 'pending' ? { expectedAt, availability } : {};
      return { state, messages: messages.map(brief), failure, ...outlook, clientId, conversationId };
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
