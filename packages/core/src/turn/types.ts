import type {
  CallStatus,
  Instant,
  Lane,
  Metadata,
  Mode,
  Outcome,
  Pace,
  TraceContext,
  Trigger,
  TurnState,
} from '@kith/contracts';

export interface BubbleFile {
  fileId: string;
  mediaType: string;
  size: number;
}

export type PictureRequest =
  | { kind: 'gallery'; description: string; file: BubbleFile }
  | { kind: 'drawn'; description: string; forMinors: boolean; file?: BubbleFile };

/** What a bubble is, if it is not plain text. A voice note's `texts` are the bubbles that it stands in for. */
export type BubbleMedia = PictureRequest | { kind: 'voice'; voice: string; texts: string[]; file?: BubbleFile };

/** What a draft sends besides texts. `voice` is the name of the voice that says them. */
export interface DraftMedia {
  picture?: PictureRequest | undefined;
  voice?: string | undefined;
}

export interface Bubble {
  text: string;
  typingMs: number;
  media?: BubbleMedia;
}

export interface Turn {
  id: string;
  state: TurnState;
  trigger: Trigger;
  /** A conversation has at most one open turn. One that waits behind it is not open yet. */
  isOpen: boolean;
  createdAt: Instant;
  endedAt: Instant | null;
  outcome: Outcome | null;
  code: string | null;
  detail: string | null;
  progress: Progress;
}

/** Someone asked for a persona to speak first, when the user had opted out this many times. */
export interface Waiver {
  optOuts: number;
}

/** Why the persona writes first. */
export interface Opening {
  reason: string | null;
  /** The caller named the turn's time, so neither the persona's sleep nor the user's night delays it. */
  anyHour: boolean;
  /**
   * The turn gives a reminder, or says how a call ended. The user expects it, so unlike an opener it is never dropped
   * for a message or a pause.
   */
  isReport?: true;
  /** The turn took over the messages of a failed one. They must be answered, so it is no longer dropped. */
  hasAdopted?: true;
  /** An operator asked a room's persona to speak, at this `seq` of the room. Such a turn is never dropped. */
  requestSeq?: number | undefined;
  /** A trigger or a story asked for the turn. It waits for a busy chat, where an opener would be dropped. */
  scripted?: { waiver: Waiver | null; triggerId?: string | undefined; runId?: string | undefined } | undefined;
}

/** An action's call that the user has yet to be told about, and what there is to tell. */
export interface Report {
  id: string;
  unreported: CallStatus | 'reminder';
}

/** The persona's announcement to one user that it will be away, or will stay, for `ms`. */
export interface Leave {
  mode: Mode;
  reason: string | null;
  ms: number;
}

/** A change of a conversation's `state`, checked against the schema and the stored values of that moment. */
export interface StateChange {
  /** The properties to set, or null to reset them all. */
  given: Metadata | null;
  /** A digest of that schema and those values. While it holds, so do `previous` and `stored`. */
  basis: string;
  /** The whole state before the change. */
  previous: Metadata;
  /** The values to store, which lie over the defaults. */
  stored: Metadata;
}

/** The newest line that a draft answers. */
export interface Answered {
  messageId: string;
  /** Other lines had followed it when the draft was written. */
  isBuried: boolean;
}

/** What a turn knows of the reply that it replaces. */
export interface Redo {
  /** The deleted bubbles, which the new reply should not repeat. They are dropped when the turn ends. */
  texts: string[];
  instruction: string | null;
  /** That reply's turn asked for an action, so this one may not. */
  hasActed: boolean;
}

/** The working state of a turn, which is stored as JSON and is not public. */
export interface Progress {
  /** When the turn entered its present stage, such as a wait or a model call. Null if an older Kith stored the turn. */
  stageSince: Instant | null;
  /** When the wait ends, or null while nothing in sight ends it. */
  readyAt: Instant | null;
  /** Debouncing never pushes the end of the wait past this time. */
  debounceUntil: Instant;
  /** The conditions under which the wait was timed. When they change, the wait is timed again. */
  timedFor: { mode: Mode | 'paused'; pace: Pace; backAt: Instant | null } | null;
  /** The earliest retry after a failed model call. Nothing makes it earlier. */
  notBefore: Instant;
  /** When the spent budget that blocks this turn starts anew, or null if no budget blocks it. */
  overBudgetUntil: Instant | null;
  /** Set while the turn waits for files to be opened: the time at which it goes on without them. */
  filesUntil?: Instant | undefined;
  /** The last deferral that was announced, so that it is not announced again. */
  deferral: string | null;
  lane: Lane;
  /** Something was said since the recall, so the draft does not know it. */
  stale: boolean;
  rewrites: number;
  /** How often edits and deletions have made the turn start again. */
  restarts?: number | undefined;
  /** The turn that takes newer messages once this one is out of rewrites. */
  nextTurnId: string | null;
  /** While tracing is on: the span that began the turn, and then those that brought its later messages. */
  traceContexts?: TraceContext[] | undefined;
  /** The same for the turn of `nextTurnId`, until it opens. */
  nextTraceContexts?: TraceContext[] | undefined;
  bubbles: Bubble[];
  sent: number;
  /** When the next bubble is due. */
  sendAt: Instant | null;
  /** What the persona was about to say when the turn before was cut short. */
  unsent: string[];
  /** One of the turn's messages signals a crisis, so the turn has no delays. */
  urgent: boolean;
  modelFailingSince: Instant | null;
  opening: Opening | null;
  /** The trigger that caused the turn. It outlasts `opening`, which a dropped turn loses and a report replaces. */
  triggerId?: string | undefined;
  /** The leave that the draft announces. It takes effect only when the whole reply has gone out. */
  leave: Leave | null;
  /** The draft's change of the state. It takes effect with the first bubble, or when the persona stays silent. */
  stateChange: StateChange | null;
  /** The variant under which a model wrote the bubbles. The conversation's may have been set anew since. */
  variant: string | null;
  /** How many actions the model has asked for in this turn. */
  acts: number;
  /** The reports that the draft makes. They count as made only when the whole reply has gone out. */
  reports: Report[];
  /** The id of the call that must end before the next draft. */
  awaits: string | null;
  /** The turn has paused the conversation for a human, and may still tell the user so. */
  handedOff: boolean;
  /** In a room, the bubbles were written while no minor was admitted. */
  forAdults?: boolean | undefined;
  /**
   * Set in a room once the user who would pay for the turn has spent their budget. The user of the line or the call with
   * this id pays in their place. Any other id stands for nobody.
   */
  paidFor?: string | undefined;
  redo?: Redo | undefined;
  /** The properties of the state that the reply has set, with their values before and after. Regenerating undoes this. */
  changedState?: { before: Metadata; after: Metadata } | undefined;
  /** Files that were made for a draft which went stale. The next draft may send them at no further cost. */
  spare?: BubbleMedia[];
  /** A picture has failed in this turn, so its later drafts have none. */
  noPicture?: boolean | undefined;
  /** The draft is finished and needs no review. Its turn gave up a room's floor while its picture was drawn. */
  awaitsFloor?: boolean | undefined;
  answered?: Answered | undefined;
  /** The draft's emoji for the line that it answers. It goes out with the first bubble, or after a pause if there is none. */
  reaction?: string | undefined;
}
