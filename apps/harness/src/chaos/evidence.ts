import type { ActionCall, KithEvent, Message, Occurrence, RoomMessage } from '@kith/contracts';
import type { Chat } from './names.ts';

/** A message that got its 202. */
export interface Accepted {
  id: string;
  /** The id of its conversation or room. */
  chatId: string;
  userId: string;
  text: string;
  /** In a room, the personas that are to answer it. */
  addressedTo?: string[];
  /** `shows` is what a model makes of the file, if it gets the whole of it. */
  file?: { id: string; sha256: string; shows: string };
  /** The text that an edit gave it. */
  editedTo?: string;
  isDeleted?: boolean;
}

/** A request to regenerate a reply that got its 202. */
export interface Regenerated {
  oldTurnId: string;
  turnId: string;
}

/** A prompt that the model answered. */
export interface Prompt {
  call: number;
  chat: Chat;
  marks: string[];
  /** The tags of the messages that it was to answer. */
  answers: string[];
  /** The calls whose outcome it was to tell, each with Kith's words for that outcome. */
  tells: { id: string; outcome: string }[];
  /** How many texts the model wrote. */
  texts: number;
}

/** A yes or no to a call, from an operator or from the model. `at` is the time at which it was first sent. */
export interface Decided {
  callId: string;
  approve: boolean;
  at: number;
  /** Kith answered that this decision counts. */
  won?: boolean;
}

/** A request that an action's URL took. */
export interface Invocation {
  id: string;
  idempotencyKey: string;
  body: string;
  at: number;
  /** What the URL answered, if it did. */
  result: string | null;
}

/** A trigger, with the times at which it is to fire in each of its chats. */
export interface Booked {
  id: string;
  kind: 'once' | 'repeating';
  target: 'chat' | 'room' | 'persona';
  chatIds: string[];
  times: number[];
  text?: string;
}

/** All that the checker may know of one village: what the API's callers, the model and the receivers can see. */
export interface Evidence {
  accepted: Accepted[];
  regenerated: Regenerated[];
  decided: Decided[];
  booked: Booked[];
  prompts: Prompt[];
  invocations: Invocation[];
  /** Each event that the endpoint for single events took, repeats included, in order of arrival. */
  delivered: KithEvent[];
  /** The same for the endpoint that takes batches, with the size of each event's batch. */
  batched: { event: KithEvent; of: number }[];
  /** The ids that a reader got who followed `GET /v1/events` with a cursor during the run. */
  followed: string[];
  /** From here on, all is read from the API once the run is over. */
  log: KithEvent[];
  histories: { chatId: string; messages: (Message | RoomMessage)[] }[];
  calls: ActionCall[];
  /** What each trigger last did in each chat. */
  occurrences: (Occurrence & { triggerId: string; chatId: string })[];
  /** The hash of each file that was attached or sent, or null if it is gone. */
  downloads: { fileId: string; sha256: string | null }[];
}

export const noEvidence = (): Evidence => ({
  accepted: [],
  regenerated: [],
  decided: [],
  booked: [],
  prompts: [],
  invocations: [],
  delivered: [],
  batched: [],
  followed: [],
  log: [],
  histories: [],
  calls: [],
  occurrences: [],
  downloads: [],
});
