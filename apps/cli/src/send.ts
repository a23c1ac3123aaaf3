import { text as readAll } from 'node:stream/consumers';
import { KithError, type KithEvent, type Message, type Receipt, SECOND } from '@kith/contracts';
import type { Session } from './session.ts';
import { until } from './until.ts';

interface SendOptions {
  user: string;
  clientId?: string;
  wait?: boolean;
  timeout: number;
}

/** The message itself and all that came after it, oldest first. */
async function since({ kith }: Session, { id, conversationId }: Receipt): Promise<Message[]> {
  const messages: Message[] = [];
  for await (const message of kith.list('/v1/conversations/{id}/messages', {
    id: conversationId,
    query: { order: 'desc' },
  })) {
    messages.unshift(message);
    if (message.id === id) break;
  }
  return messages;
}

/** What was said in the turn that settled the message, or undefined while none has. */
async function replyTo(
  session: Session,
  receipt: Receipt,
  event: KithEvent | undefined,
): Promise<Message[] | undefined> {
  const [own, ...later] = await since(session, receipt);
  if (own?.status === 'settled')
    return later.filter(({ author, turnId }) => author !== 'user' && turnId === own.turnId);
  const id = own?.turnId ?? receipt.turnId;
  // The turn is read for a failure from before the stream opened. A `chat` key may not, and goes by the event alone.
  const turn = event ? undefined : await session.kith.request('get', '/v1/turns/{id}', { id }).catch(() => undefined);
  const failure =
    event?.type === 'turn.failed' && event.data.turnId === id ? event.data : turn?.state === 'failed' && turn;
  if (failure) throw new KithError('unavailable', `The reply failed (${failure.code}): ${failure.detail}`);
  return undefined;
}

export async function send(session: Session, personaId: string, words: string[], options: SendOptions): Promise<void> {
  const { kith, print, note } = session;
  const text = words.join(' ') === '-' ? (await readAll(process.stdin)).trim() : words.join(' ');
  const receipt = await kith.sendMessage({ personaId, userId: options.user, text, clientId: options.clientId });
  const outlook = receipt.expectedAt
    ? `A reply is expected at ${receipt.expectedAt}.`
    : 'It is not known when a reply will come.';
  if (!options.wait) return print(receipt, `Sent ${receipt.id}. ${outlook}`);

  note(`Sent. ${outlook}`);
  const signal = AbortSignal.timeout(Math.ceil(options.timeout * SECOND));
  const messages = await until(kith, { conversationId: receipt.conversationId, signal }, (event) =>
    replyTo(session, receipt, event),
  );
  if (!messages)
    throw new KithError(
      'unavailable',
      `No reply came in ${options.timeout} s. The message stays, and is answered later.`,
    );
  const lines = messages.map(({ author, text: said }) => (author === 'persona' ? said : `[${author}] ${said}`));
  print({ ...receipt, messages }, lines.join('\n') || 'The persona says nothing.');
}
