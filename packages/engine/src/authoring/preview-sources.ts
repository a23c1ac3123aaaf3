// Gathers what a draft would read, for a persona with unsaved changes and a message that was never posted.
import { found, type Parsed } from '@kith/contracts';
import * as store from '@kith/store';
import { unknownName } from '../conversation/unknown-name.ts';
import type { Engine } from '../engine.ts';
import type { Requester } from '../knowledge/attach.ts';
import { withoutRoomFinds } from '../memory/withheld.ts';
import { withVariant } from '../persona/character.ts';
import { loadSources, type Sources } from '../turn/scene.ts';

type Request = Parsed<'previewPersona', 'body'>;
type Chat = Pick<store.Snapshot, 'conversation' | 'participants' | 'user' | 'life'> &
  Pick<Sources, 'latest' | 'calls' | 'actions' | 'firstMessageAt'>;

/** Reads a chat. For a bound key it leaves out the user's lines in rooms, which that key may not see. */
async function storedChat(engine: Engine, personaKey: string, id: string, { boundTo }: Requester): Promise<Chat> {
  const loaded = await loadSources(engine, { subject: id, lane: 'live' });
  const sources = found(loaded?.snapshot.persona.key === personaKey ? loaded : null, 'conversation', id);
  const chat = { ...sources, ...sources.snapshot };
  if (!boundTo) return chat;
  const participants = { ...chat.participants, hasRoomLines: false };
  return { ...chat, participants, calls: chat.calls.map(withoutRoomFinds) };
}

async function newChat({ db, clock }: Engine, { key, id }: store.WholePersona): Promise<Chat> {
  const now = clock.now();
  const life = found(await store.loadLife(db, { personaKey: key, conversationId: null }, now), 'persona', id);
  const actions = await store.offersOf(db, key);
  return { ...store.blankChat(key, now), life, actions, latest: [], calls: [], firstMessageAt: null };
}

export async function previewSources(
  engine: Engine,
  changed: store.WholePersona,
  { text, conversationId, userName, variant: asked }: Request,
  turnId: string,
  requester: Requester,
): Promise<Sources> {
  const chat = await (conversationId
    ? storedChat(engine, changed.key, conversationId, requester)
    : newChat(engine, changed));
  const { conversation, participants, user, life } = chat;
  const named = new Map(Object.entries(changed.variants));
  if (asked !== undefined && !named.has(asked)) throw unknownName('variant', 'persona', [...named.keys()]);
  // The tier picks the model. A preview counts toward no variant's figures.
  const groups = { variant: null, tier: user.tier };
  const persona = { ...withVariant(changed, named.get(asked ?? participants.persona.variant ?? '')), groups };
  const snapshot: store.Snapshot = {
    conversation,
    seat: conversation,
    room: null,
    isAdmitted: true,
    hasSilenceTrigger: false,
    participants: { ...participants, user: { ...participants.user, name: userName ?? participants.user.name } },
    persona,
    variants: { own: changed, named },
    user,
    life: { ...life, timezone: changed.timezone, routine: changed.routine },
    turn: null,
    revision: null,
  };
  const unread = { clientId: null, readAt: null, context: null, hidden: false, attachments: [] };
  const message = { id: turnId, turnId, seq: conversation.seq + 1, at: engine.clock.now(), text, ...unread };
  const { latest, calls, actions, firstMessageAt } = chat;
  const unsettled = [{ ...message, ...store.NO_SPEAKER, author: 'user' as const }];
  return { snapshot, profile: persona, latest, calls, actions, firstMessageAt, unsettled, recalled: [] };
}
