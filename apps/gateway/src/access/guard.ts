import {
  type Caller,
  found,
  KithError,
  type NewMessage,
  type NewRoomMessage,
  ROUTES,
  type RouteName,
  type Visibility,
} from '@kith/contracts';
import { findCrisis } from '@kith/engine';
import { findVisibleRoom, isInRoom, keepCollections, ownerOf, type Sql } from '@kith/store';
import { POLICY } from './policy.ts';
import { checkRoom, isVisibleInRoom, refuseRoomsAsConversations } from './rooms.ts';
import { checkTrigger } from './triggers.ts';

export interface Request {
  id: string | undefined;
  params: Record<string, string>;
  query: Record<string, unknown>;
  body: unknown;
}

const forbidden = (why: string): KithError => new KithError('forbidden', why);

function checkRateLimit({ retryAfterSeconds }: Caller): void {
  if (retryAfterSeconds)
    throw new KithError('rate_limited', `Too many requests this minute. Try again in ${retryAfterSeconds} s.`, {
      retryAfterSeconds,
    });
}

function whyRefused(name: RouteName, { role, visibility }: Caller): string | null {
  const { roles, fleetWide } = POLICY[name];
  if (role !== 'admin' && !roles.includes(role))
    return `This needs a key with the role ${['admin', ...roles].filter((each) => each !== 'user').join(' or ')}.`;
  return fleetWide && visibility.personaIds ? 'This spans all personas, and the key is bound to some.' : null;
}

const postsMessage = (name: RouteName): boolean => name === 'postMessage' || name === 'postRoomMessage';

/** These routes take a user's words, which are accepted over a rate limit if they are about a crisis. */
const takesWords = (name: RouteName): boolean => postsMessage(name) || name === 'markUndelivered';

export const mayCall = (name: RouteName, caller: Caller): boolean => whyRefused(name, caller) === null;

/**
 * Checks the caller's role and rate limit, which needs no byte of the body. A posted message's rate limit is left to
 * `checkVisibility`, since a message about a crisis is accepted over the limit.
 */
export function checkRole(name: RouteName, caller: Caller): void {
  const why = whyRefused(name, caller);
  if (why) throw forbidden(why);
  if (!takesWords(name)) checkRateLimit(caller);
}

type Resource = Parameters<typeof ownerOf>[1];

async function isVisible(sql: Sql, visibility: Visibility, resource: Resource, id: string): Promise<boolean> {
  const { personaIds, userId, conversationId, roomId } = visibility;
  const owner = await ownerOf(sql, resource, id);
  if (!owner) return false;
  if (isInRoom(owner.conversationId))
    return isVisibleInRoom(sql, visibility, owner.conversationId, resource === 'call' ? id : undefined);
  if (roomId !== undefined || personaIds?.includes(owner.personaId ?? '') === false) return false;
  return (userId ?? owner.userId) === owner.userId && (conversationId ?? owner.conversationId) === owner.conversationId;
}

/** Gives the ids of the personas that a caller reaches, or undefined if it reaches all. */
async function personasWithin(sql: Sql, visibility: Visibility): Promise<unknown[] | undefined> {
  const { personaIds, conversationId, roomId } = visibility;
  if (roomId !== undefined) return (await findVisibleRoom(sql, visibility, { id: roomId }))?.personaIds ?? [];
  return conversationId === undefined ? personaIds : [(await ownerOf(sql, 'conversation', conversationId))?.personaId];
}

async function checkPersona(sql: Sql, visibility: Visibility, id: string): Promise<void> {
  found(((await personasWithin(sql, visibility))?.includes(id) ?? true) || null, 'persona', id);
}

/**
 * Whether a browser token may set a field. It may not set `metadata`, since webhook receivers route by it, and it may
 * turn openers off but not on.
 */
function tokenMaySet(field: string, value: unknown): boolean {
  if (field === 'metadata') return Object.keys(value as object).length === 0;
  return field === 'openers'
    ? value === false
    : ['personaId', 'userId', 'userName', 'text', 'clientId', 'attachments', 'greet', 'mentions', 'replyTo'].includes(
        field,
      );
}

async function checkBody(
  sql: Sql,
  name: RouteName,
  { role, visibility }: Caller,
  { query, body }: Request,
): Promise<void> {
  if (name === 'createPersona' || name === 'importPersona') {
    const { id } = (name === 'createPersona' ? body : query) as { id?: string };
    if (id === undefined || !visibility.personaIds?.includes(id))
      throw forbidden('A bound key makes only the personas that it is bound to, by `id`.');
  }
  if (role === 'user' && query.externalId !== undefined) throw forbidden('A token may not look for an externalId.');
  if (name === 'putAction' && (body as { tool?: unknown }).tool)
    throw forbidden("A tool acts with its server's secrets, so only a key that is not bound may pick or change one.");
  if (name === 'shareMemory')
    for (const id of (body as { personaIds: string[] }).personaIds) await checkPersona(sql, visibility, id);
  if (name === 'putReaction' || name === 'markRoomRead') {
    const { userId = visibility.userId } = body as { userId?: string };
    if ((visibility.userId ?? userId) !== userId) throw forbidden('This token is for another user.');
  }
  if (!postsMessage(name) && name !== 'openConversation') return;
  const { personaId, userId, attachments = [] } = body as NewMessage | NewRoomMessage;
  const inRoom = name === 'postRoomMessage';
  if (role === 'user' && inRoom && personaId !== undefined) throw forbidden('A token may not speak as a persona.');
  if (!inRoom && visibility.roomId !== undefined) throw forbidden('This token reaches only its room.');
  if ((visibility.userId ?? userId) !== userId) throw forbidden('This token is for another user.');
  const refused = Object.entries(body as object).flatMap(([field, value]) => (tokenMaySet(field, value) ? [] : field));
  if (role === 'user' && refused.length > 0) throw forbidden(`A token may not set ${refused.join(', ')}.`);
  // Kith does not open a file that has a description, so nothing would check it for a crisis or against the policy.
  if (role === 'user' && attachments.some(({ fileId, description }) => fileId && description?.trim()))
    throw forbidden('A token may not give a file a description. Send a caption as the text.');
  if (!inRoom) await checkPersona(sql, visibility, personaId as string);
}

const RESOURCE_OF_PATH = {
  conversations: 'conversation',
  turns: 'turn',
  messages: 'message',
  'action-calls': 'call',
  safety: 'flag',
} as const;

/** A line that a caller has a persona say has no `userId`, and is nobody's crisis. */
async function isUsersCrisis(name: RouteName, body: unknown): Promise<boolean> {
  const { userId, text = '', attachments = [] } = body as Partial<NewMessage>;
  return (userId !== undefined || name === 'markUndelivered') && (await findCrisis({ text, attachments })) !== null;
}

/**
 * Refuses a request for anything that the caller may not see. It answers "not found", so that the caller does not learn
 * what exists. It also writes the caller's visibility into `request.query`, where it filters lists.
 */
export async function checkVisibility(sql: Sql, name: RouteName, caller: Caller, request: Request): Promise<void> {
  const { visibility } = caller;
  const { id, query, body } = request;
  if (takesWords(name) && caller.retryAfterSeconds && !(await isUsersCrisis(name, body))) checkRateLimit(caller);
  const collection = ROUTES[name].path.split('/')[2] ?? '';
  const inBody = (body as { conversationId?: unknown } | undefined)?.conversationId;
  refuseRoomsAsConversations([collection === 'conversations' && id, query.conversationId, inBody]);
  if (collection === 'triggers') await checkTrigger(sql, name, caller, request);
  if (!visibility.personaIds && visibility.userId === undefined) return;

  const resource = RESOURCE_OF_PATH[collection as keyof typeof RESOURCE_OF_PATH];
  if (id !== undefined && collection === 'personas') await checkPersona(sql, visibility, id);
  if (id !== undefined && collection === 'collections')
    found((await keepCollections(sql, [id], visibility.personaIds))[0], 'collection', id);
  if (id !== undefined && collection === 'rooms') await checkRoom(sql, visibility, id);
  if (id !== undefined && resource) found((await isVisible(sql, visibility, resource, id)) || null, resource, id);
  await checkBody(sql, name, caller, request);

  for (const [field, bound] of Object.entries(visibility)) {
    if (bound === undefined || name === 'importPersona') continue;
    if ((query[field] ?? bound) !== bound) throw forbidden(`This token does not reach that ${field}.`);
    query[field] = bound;
  }
  // These lists hold only direct chats, and none of those has an empty id.
  if (visibility.roomId !== undefined && (name === 'listConversations' || name === 'listFeedback'))
    query.conversationId = '';
}
