import { randomUUID } from 'node:crypto';
import { KithApiError, type KithClient } from '@kith/client';
import { waitForQuiet } from '@kith/client/room-waiting';
import { KithError, type KithEvent, type NewAttachment, type Room } from '@kith/contracts';
import { remote } from '../remote.ts';
import { hasCode } from '../session.ts';
import { attachIfAsked, showChanges } from './media.ts';
import { Screen } from './screen.ts';
import { type Line, labelOf, personaLabel, userLabel } from './speakers.ts';

interface RoomChat {
  kith: KithClient;
  room: Room;
  screen: Screen;
  attachments: NewAttachment[];
  texts: Map<string, string>;
  /** These are the turns that reacted, and so did not stay silent. */
  reacted: Set<unknown>;
  writer: { userId: string; userName: string | undefined };
  /** These are the client ids of the lines that were typed here, which the terminal shows already. */
  typed: Set<string>;
}

const HELP =
  'Type /as USER [NAME] to write as another user, /speak PERSONA [TOPIC] to have one speak, /attach PATH, or /quit.';

/** Finds a room, or makes it if personas are named. */
async function openRoom(kith: KithClient, id: string, personaIds: string[]): Promise<Room> {
  const read = (): Promise<Room> => kith.request('get', '/v1/rooms/{id}', { id });
  try {
    return await read();
  } catch (error) {
    if (!hasCode(error, 'room_not_found')) throw error;
  }
  if (personaIds.length === 0)
    throw new KithError(
      'room_not_found',
      `There is no room with the id ${JSON.stringify(id)}. To make it, name its personas: kith chat --room ID PERSONA...`,
    );
  // Another terminal may make the same room at the same time.
  return kith
    .request('post', '/v1/rooms', { body: { id, personaIds } })
    .catch((error: unknown) => (hasCode(error, 'room_exists') ? read() : Promise.reject(error)));
}

function showLine({ screen, room }: RoomChat, line: Line): void {
  screen.bubble(labelOf(room, line), line.text, line.author === 'persona' ? 'cyan' : 'yellow');
}

function show(chat: RoomChat, event: KithEvent): void {
  const { type, data } = event;
  const { screen, room, typed } = chat;
  const name = personaLabel(room, ('personaId' in data && data.personaId) || '');
  if (type === 'room.message.received') {
    if (!typed.delete(data.clientId ?? '')) showLine(chat, { ...data, author: 'user' });
  } else if (type === 'room.message.sent') showLine(chat, data);
  else if (type === 'room.typing.started') screen.status(`${name} is ${data.recording ? 'recording' : 'typing'}...`);
  else if (type === 'room.message.reacted') chat.reacted.add(data.turnId);
  else if (type === 'room.turn.deferred') {
    const end = data.until ? ` until ${data.until}` : '';
    screen.note(`The reply of ${name} is held${end}: ${data.reason.replaceAll('_', ' ')}.`);
  } else if (type === 'room.turn.completed' && data.outcome === 'silent' && !chat.reacted.has(data.turnId))
    screen.note(`${name} says nothing.`);
  else if (type === 'room.turn.failed') screen.note(`The reply of ${name} failed (${data.code}): ${data.detail}`);
  const isByUser = type === 'room.message.reacted' && data.author === 'user';
  showChanges(screen, chat.texts, event, isByUser ? userLabel(data.userId ?? '') : name);
}

async function handleInput(chat: RoomChat, text: string): Promise<void> {
  const { kith, room, screen, writer, typed } = chat;
  if (await attachIfAsked(chat, text)) return;
  const [, command, subject, rest] = /^\/(as|speak)(?:\s+(\S+)(?:\s+(.+))?)?$/s.exec(text) ?? [];
  if (!command) {
    const clientId = randomUUID();
    if (screen.isLive) typed.add(clientId);
    await kith.sendRoomMessage(room.id, { ...writer, text, clientId, attachments: chat.attachments });
    chat.attachments = [];
  } else if (!subject) screen.note(HELP);
  else if (command === 'speak')
    await kith.request('post', '/v1/rooms/{id}/turns', {
      id: room.id,
      body: { personaId: subject, instruction: rest },
    });
  else {
    chat.writer = { userId: subject, userName: rest };
    screen.note(`You write as ${userLabel(subject, rest)}.`);
  }
}

/** Shows the room's events from now on. The function that it gives stops that, once all that has happened is shown. */
async function follow(chat: RoomChat): Promise<{ ended: Promise<undefined>; catchUp(): Promise<void> }> {
  const { kith, room, screen } = chat;
  const leaving = new AbortController();
  let cursor: string | undefined;
  let onOpen = (): void => {};
  const opened = new Promise<void>((resolve) => {
    onOpen = resolve;
  });
  const events = kith.stream({
    roomId: room.id,
    signal: leaving.signal,
    onConnection: (open) => (open ? onOpen() : screen.note('The connection is lost. Reconnecting...')),
    onCursor(reached) {
      cursor = reached;
    },
  });
  const ended = (async (): Promise<undefined> => {
    for await (const event of events) show(chat, event);
  })();
  await Promise.race([opened, ended]);

  async function catchUp(): Promise<void> {
    leaving.abort();
    await ended;
    for await (const event of kith.list('/v1/events', { query: { roomId: room.id, cursor } })) show(chat, event);
  }
  return { ended, catchUp };
}

export async function chatInRoom(
  personaIds: string[],
  options: { room: string; user: string; name?: string; url?: string },
): Promise<void> {
  const kith = remote(options.url);
  const room = await openRoom(kith, options.room, personaIds);
  const screen = new Screen(() => process.exit(130));
  const writer = { userId: options.user, userName: options.name };
  const chat: RoomChat = {
    kith,
    room,
    screen,
    writer,
    typed: new Set(),
    attachments: [],
    texts: new Map(),
    reacted: new Set(),
  };
  const { ended, catchUp } = await follow(chat);

  const cast = room.personaIds.map((id) => personaLabel(room, id)).join(', ');
  screen.note(`You are ${userLabel(writer.userId, writer.userName)}, in a room with ${cast}. ${HELP}`);
  if (personaIds.length > 0 && personaIds.toSorted().join('\n') !== room.personaIds.toSorted().join('\n'))
    screen.note('The room exists already, so it keeps its own personas.');
  if (room.paused) screen.note('The room is paused. Lines that are for a persona are answered when it resumes.');

  // A stream that is refused, as for a revoked key, ends the chat with its error.
  const read = (): Promise<string | undefined> => Promise.race([screen.read(), ended]);
  for (let line = await read(); line?.trim() !== '/quit'; line = await read()) {
    if (line === undefined) {
      // Piped input ends long before its replies come.
      await waitForQuiet(kith, room.id);
      await catchUp();
      break;
    }
    if (!line.trim() && chat.attachments.length === 0) continue;
    await handleInput(chat, line.trim()).catch((error: unknown) => {
      if (!(error instanceof KithApiError)) throw error;
      screen.note(`Not sent: ${error.message}`);
    });
  }
  screen.close();
}
