import { text as readAll } from 'node:stream/consumers';
import { waitForReply } from '@kith/client/waiting';
import { KithError, SECOND } from '@kith/contracts';
import type { Session } from './session.ts';
import { oneLine } from './terminal.ts';

interface SendOptions {
  user: string;
  clientId?: string;
  wait?: boolean;
  timeout: number;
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
  const { state, messages, failure } = await waitForReply(kith, receipt, options.timeout * SECOND);
  if (failure) throw new KithError('turn_failed', oneLine(`The reply failed (${failure.code}): ${failure.detail}`));
  if (state === 'pending')
    throw new KithError('timeout', `No reply came in ${options.timeout} s. The message stays, and is answered later.`);
  const lines = messages.map(({ author, text: said }) => (author === 'persona' ? said : `[${author}] ${said}`));
  print({ ...receipt, messages }, lines.join('\n') || 'The persona says nothing.');
}
