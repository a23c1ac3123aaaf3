import type {
  ActionCall,
  Caller,
  Conversation,
  CurrentTurn,
  KithEvent,
  Message,
  Page,
  Parsed,
  Room,
  RoomMessage,
  RouteName,
} from '@kith/contracts';
import { mayCall } from './guard.ts';

// A browser token is shown its own chat, and nothing that the operator wrote or that Kith concluded. The chat's state is
// its own. Its variant is not, since a user who knows of a test no longer rates blindly. In a room it is shown what
// everyone says, and no notice, call or client id of another user.

const USER_EVENT_TYPES = /^(message\.|typing\.|turn\.|availability\.|state\.)/;

/** A token sees what its user is asked to confirm and how the call ended, but not the action's result or error. */
const HIDDEN_OUTCOME = { result: null, error: null };

/** A failure's own detail may quote a model's provider. */
const PLAIN_DETAIL = { detail: 'The reply failed.' };

const callForUser = (call: ActionCall): ActionCall => ({
  ...call,
  ...HIDDEN_OUTCOME,
  decidedBy: call.decidedBy && 'user',
});

const HIDDEN_SCOPE = { metadata: {}, variant: undefined };

/** The fields of an event that decide how much of it a token sees. */
interface Telling {
  userId?: string;
  author?: string;
  approval?: string;
}

/** Gives what hides other users' client ids in a room's event. A list of them does not say whose each is. */
function hiddenClientIds(data: object, isOwn: boolean): object {
  return { ...('clientIds' in data && { clientIds: [] }), ...('clientId' in data && !isOwn && { clientId: null }) };
}

export function eventForUser(event: KithEvent, userId: string | undefined): KithEvent[] {
  const type = event.type.replace(/^room\./, '');
  const data = event.data as Telling;
  const isOwn = data.userId === userId;
  const isShown = type.startsWith('action.')
    ? isOwn && data.approval === 'user'
    : USER_EVENT_TYPES.test(type) && (data.author !== 'system' || isOwn || data.userId === undefined);
  const hidden = {
    ...HIDDEN_SCOPE,
    ...(type === 'action.completed' && HIDDEN_OUTCOME),
    ...(type === 'turn.failed' && PLAIN_DETAIL),
    ...(type !== event.type && hiddenClientIds(data, isOwn)),
  };
  return isShown ? [{ ...event, data: { ...data, ...hidden } } as KithEvent] : [];
}

const roomForUser = (room: Room): Room => ({ ...room, context: null, collections: [], metadata: {} });

function roomMessageForUser(message: RoomMessage, userId: string | undefined): RoomMessage {
  return { ...message, clientId: message.userId === userId ? message.clientId : null, metadata: {} };
}

const messageForUser = (message: Message): Message => ({ ...message, metadata: {} });

function conversationForUser({ lastMessage, ...shown }: Conversation): Conversation {
  return {
    ...shown,
    context: null,
    variant: null,
    metadata: {},
    lastMessage: lastMessage && messageForUser(lastMessage),
  };
}

const feedbackForUser = (feedback: object): object => ({ ...feedback, variant: null });

type WithTurn = Parsed<'getConversation', 'response'>;

/** Hides the detail of a failed turn from a caller that may not read turns, be it a token or a key. */
export function turnFor<Turn extends CurrentTurn>(caller: Caller, turn: Turn): Turn {
  return !turn.failure || mayCall('getTurn', caller)
    ? turn
    : { ...turn, failure: { ...turn.failure, ...PLAIN_DETAIL } };
}

export function withTurnFor(caller: Caller, conversation: WithTurn): WithTurn {
  return { ...conversation, turn: conversation.turn && turnFor(caller, conversation.turn) };
}

const eachOf = <T>(page: unknown, show: (item: T) => unknown): object => ({
  ...(page as object),
  data: (page as Page<T>).data.flatMap(show),
});

export function forUser(name: RouteName, answer: unknown, { visibility: { userId } }: Caller): unknown {
  if (name === 'getRoom') return roomForUser(answer as Room);
  if (name === 'listRooms') return eachOf(answer, roomForUser);
  if (name === 'listRoomMessages') return eachOf(answer, (message: RoomMessage) => roomMessageForUser(message, userId));
  if (name === 'getConversation' || name === 'openConversation') return conversationForUser(answer as Conversation);
  if (name === 'listConversations') return eachOf(answer, conversationForUser);
  if (name === 'listMessages') return eachOf(answer, messageForUser);
  if (name === 'markUndelivered') return messageForUser(answer as Message);
  if (name === 'getActionCall' || name === 'decideActionCall') return callForUser(answer as ActionCall);
  if (name === 'giveFeedback') return feedbackForUser(answer as object);
  if (name === 'listFeedback') return eachOf(answer, feedbackForUser);
  if (name === 'listActionCalls') return eachOf(answer, callForUser);
  return name === 'listEvents' ? eachOf(answer, (event: KithEvent) => eventForUser(event, userId)) : answer;
}
