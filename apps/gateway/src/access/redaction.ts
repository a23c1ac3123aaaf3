import type {
  ActionCall,
  Caller,
  Conversation,
  CurrentTurn,
  KithEvent,
  Message,
  Page,
  Parsed,
  RouteName,
} from '@kith/contracts';
import { mayCall } from './guard.ts';

// A browser token is shown its own chat, and nothing that the operator wrote or that Kith concluded. The chat's state is
// its own. Its variant is not, since a user who knows of a test no longer rates blindly.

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

export function eventForUser(event: KithEvent): KithEvent[] {
  if (event.type === 'action.requested' || event.type === 'action.completed') {
    const hidden = event.type === 'action.completed' ? HIDDEN_OUTCOME : {};
    return event.data.approval === 'user'
      ? [{ ...event, data: { ...event.data, ...hidden, ...HIDDEN_SCOPE } } as KithEvent]
      : [];
  }
  const detail = event.type === 'turn.failed' ? PLAIN_DETAIL : {};
  return USER_EVENT_TYPES.test(event.type)
    ? [{ ...event, data: { ...event.data, ...detail, ...HIDDEN_SCOPE } } as KithEvent]
    : [];
}

const messageForUser = (message: Message): Message => ({ ...message, metadata: {} });

function conversationForUser({ context: _, lastMessage, ...shown }: Conversation): object {
  return { ...shown, variant: null, metadata: {}, lastMessage: lastMessage && messageForUser(lastMessage) };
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

export function forUser(name: RouteName, answer: unknown): unknown {
  if (name === 'getConversation' || name === 'openConversation') return conversationForUser(answer as Conversation);
  if (name === 'listConversations') return eachOf(answer, conversationForUser);
  if (name === 'listMessages') return eachOf(answer, messageForUser);
  if (name === 'getActionCall' || name === 'decideActionCall') return callForUser(answer as ActionCall);
  if (name === 'giveFeedback') return feedbackForUser(answer as object);
  if (name === 'listFeedback') return eachOf(answer, feedbackForUser);
  if (name === 'listActionCalls') return eachOf(answer, callForUser);
  return name === 'listEvents' ? eachOf(answer, eventForUser) : answer;
}
