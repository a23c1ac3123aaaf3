import { type Instant, iso, type NewMessage, type Receipt, type Result } from '@kith/contracts';
import { expectedAt, presenceAt, type Turn, toAvailability } from '@kith/core';
import * as store from '@kith/store';
import { emit, type Held, holdConversationOf } from '../conversation/hold.ts';
import { disclose, identify, nextMessage, owesDisclosure } from '../conversation/speech.ts';
import type { Engine } from '../engine.ts';
import { transition } from './transition.ts';

async function receive(
  held: Held,
  turn: Turn,
  posted: NewMessage,
  identity: Partial<store.MessageRow>,
): Promise<Receipt> {
  const { tx, conversation, life, now } = held;
  const { text, attachments, metadata, context = null } = posted;
  const owed = owesDisclosure(held);
  conversation.inboundMetadata = metadata;
  conversation.userName = posted.userName ?? conversation.userName;

  const message = nextMessage(held, {
    author: 'user',
    status: 'received',
    turnId: turn.id,
    text,
    attachments,
    metadata,
    context,
    ...identity,
  });
  const receipt: Receipt = {
    id: message.id,
    conversationId: conversation.id,
    turnId: turn.id,
    expectedAt: iso(expectedAt(turn, now)),
    availability: toAvailability(presenceAt(life, now)),
  };
  await store.insertMessage(tx, { ...message, receipt: identity.clientId === null ? null : receipt });
  emit(held, turn, 'message.received', { messageId: message.id, clientId: message.clientId, text });
  if (owed) await disclose(held, turn);
  return receipt;
}

/** `at` is for a message that was written earlier than it is handed in. */
export async function receiveMessage(held: Held, posted: NewMessage, at?: Instant): Promise<Receipt> {
  const { first, ...identity } = await identify(held, posted.clientId, ['user', posted.text, posted.attachments]);
  let receipt = first?.receipt;
  if (!receipt) {
    await transition(
      held,
      { type: 'message', urgent: false },
      {
        receive: async (turn) => {
          receipt = await receive(held, turn, posted, at === undefined ? identity : { ...identity, at });
        },
      },
    );
  }
  return receipt as Receipt;
}

/** Stores a user's message and opens a turn for it, or joins the open one, in one transaction. */
export function acceptMessage(engine: Engine, posted: NewMessage): Promise<Result<Receipt>> {
  return holdConversationOf(engine, posted.personaId, posted.userId, (held) => receiveMessage(held, posted));
}
