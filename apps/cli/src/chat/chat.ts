import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { KithApiError, type KithClient } from '@kith/client';
import { HOUR, iso, KithError, type KithEvent, type NewAttachment, type Persona } from '@kith/contracts';
import { remote } from '../remote.ts';
import { attachIfAsked, showChanges } from './media.ts';
import { presenceLine } from './presence.ts';
import { Screen } from './screen.ts';

interface Chat {
  kith: KithClient;
  persona: Persona;
  userId: string;
  id: string;
  screen: Screen;
  attachments: NewAttachment[];
  texts: Map<string, string>;
  /** These are the turns that reacted, and so did not stay silent. */
  reacted: Set<unknown>;
  /** These are the client ids of the messages that still await a reply, and the ids of regenerated turns. */
  awaited: Set<string>;
  /** A turn may end before the request for it is answered. */
  ended: Set<unknown>;
}

async function choosePersona(kith: KithClient, id: string | undefined): Promise<Persona> {
  if (id !== undefined) return kith.request('get', '/v1/personas/{id}', { id });
  const [first] = (await kith.request('get', '/v1/personas', { query: { limit: 1 } })).data;
  if (first) return first;
  throw new KithError('persona_not_found', 'There is no persona yet. Create one, or run `kith start --sample`.');
}

async function showPresence({ kith, id, persona, screen }: Chat): Promise<void> {
  screen.note(
    presenceLine(persona, (await kith.request('get', '/v1/conversations/{id}/availability', { id })).current),
  );
}

async function show(chat: Chat, event: KithEvent): Promise<void> {
  const { screen, persona, awaited } = chat;
  const name = persona.displayName;
  if (event.type === 'turn.completed' || event.type === 'turn.failed') chat.ended.add(event.data.turnId);
  if (event.type === 'message.read') screen.status('read');
  else if (event.type === 'typing.started')
    screen.status(`${name} is ${event.data.recording ? 'recording' : 'typing'}...`);
  else if (event.type === 'message.sent')
    screen.bubble(event.data.author === 'persona' ? name : event.data.author, event.data.text);
  else if (event.type === 'message.reacted') chat.reacted.add(event.data.turnId);
  else if (event.type === 'turn.deferred') {
    if (['offline', 'do_not_disturb'].includes(event.data.reason)) await showPresence(chat);
    else screen.note(`The reply is held: ${event.data.reason.replaceAll('_', ' ')}.`);
  } else if (event.type === 'turn.completed') {
    if (event.data.outcome === 'silent' && !chat.reacted.has(event.data.turnId)) screen.note(`${name} says nothing.`);
    for (const clientId of event.data.clientIds) awaited.delete(clientId);
    awaited.delete(event.data.turnId ?? '');
  } else if (event.type === 'turn.failed') {
    screen.note(`The reply failed (${event.data.code}): ${event.data.detail}`);
    awaited.clear();
  }
  showChanges(screen, chat.texts, event, 'author' in event.data && event.data.author === 'persona' ? name : 'You');
}

async function regenerate({ kith, id, screen, awaited, ended }: Chat, instruction: string | undefined): Promise<void> {
  const { data } = await kith.request('get', '/v1/conversations/{id}/messages', { id, query: { order: 'desc' } });
  const newest = data.find(({ author }) => author === 'persona')?.turnId;
  if (!newest) return screen.note('There is no reply to regenerate.');
  const { turnId } = await kith.request('post', '/v1/turns/{id}/regenerate', { id: newest, body: { instruction } });
  if (!ended.has(turnId)) awaited.add(turnId);
}

async function handleInput(chat: Chat, text: string): Promise<void> {
  const { kith, id, persona, userId, awaited } = chat;
  if (text === '/wake') {
    await kith.request('put', '/v1/conversations/{id}/availability', {
      id,
      body: { mode: 'online', until: iso(Date.now() + HOUR) },
    });
    await showPresence(chat);
    return;
  }
  if (await attachIfAsked(chat, text)) return;
  const again = /^\/regenerate(?:\s+(.+))?$/.exec(text);
  if (again) return regenerate(chat, again[1]);
  const clientId = randomUUID();
  awaited.add(clientId);
  await kith
    .request('post', '/v1/messages', {
      body: { personaId: persona.id, userId, text, clientId, attachments: chat.attachments },
    })
    .catch((error: unknown) => {
      awaited.delete(clientId);
      throw error;
    });
  chat.attachments = [];
}

async function replyIsComing({ kith, id, persona, awaited }: Chat): Promise<boolean> {
  if (awaited.size === 0) return false;
  const { availability, paused } = await kith.request('get', '/v1/conversations/{id}', { id });
  return availability.mode !== 'offline' && !paused && !persona.paused;
}

export async function chat(personaId: string | undefined, options: { user: string; url?: string }): Promise<void> {
  const kith = remote(options.url);
  const persona = await choosePersona(kith, personaId);
  const { id } = await kith.request('post', '/v1/conversations', {
    body: { personaId: persona.id, userId: options.user },
  });
  const screen = new Screen(() => process.exit(130));
  const state: Chat = {
    kith,
    persona,
    userId: options.user,
    id,
    screen,
    awaited: new Set(),
    attachments: [],
    texts: new Map(),
    reacted: new Set(),
    ended: new Set(),
  };

  const stream = new EventEmitter();
  const onConnection = (open: boolean): void =>
    void (open ? stream.emit('open') : screen.note('The connection is lost. Reconnecting...'));
  const following = (async (): Promise<void> => {
    for await (const event of kith.stream({ conversationId: id, onConnection })) {
      await show(state, event).catch(() => {});
      if (state.awaited.size === 0) stream.emit('answered');
    }
  })();
  await Promise.race([once(stream, 'open'), following]);
  screen.note(`Chatting with ${persona.displayName}. Type /quit to leave.`);
  await showPresence(state);
  // The stream is open by now, so it brings the greeting.
  await kith.request('post', '/v1/conversations', {
    body: { personaId: persona.id, userId: options.user, greet: true },
  });

  for (let line = await screen.read(); line?.trim() !== '/quit'; line = await screen.read()) {
    if (line === undefined) {
      // Piped input ends long before its replies come.
      if ((await replyIsComing(state)) && state.awaited.size > 0)
        await Promise.race([once(stream, 'answered'), following]);
      break;
    }
    if (!line.trim() && state.attachments.length === 0) continue;
    await handleInput(state, line.trim()).catch((error: unknown) => {
      if (!(error instanceof KithApiError)) throw error;
      screen.note(`Not sent: ${error.message}`);
    });
  }
  screen.close();
}
