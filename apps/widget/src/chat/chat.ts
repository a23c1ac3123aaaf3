import type { ActionCall, KithClient, KithEvent } from '@kith/client';
import { hasCode, type Problem, problemOf } from '../problems.ts';
import { follow, RETRY_MS, sleep } from './follow.ts';
import { Outbox } from './outbox.ts';
import type { Line, Place, Status } from './place.ts';
import { joinTabs, type Tabs } from './tabs.ts';
import { Thread } from './thread.ts';

/** The least time between two reads, which keeps a busy room within a token's rate limit. */
const READ_GAP_MS = 400;
/** No event tells of a pause or of a slow model, and a hidden tab may have no stream, so the chat is also read this often. */
const POLL_MS = 30_000;

export interface Session {
  kith: KithClient;
  userId: string;
  draftKey: string;
  signal: AbortSignal;
  onChange(): void;
  onLine(line: Line): void;
  onProblem(problem: Problem): void;
  /** Called when the chat was deleted, or the user may no longer see it. */
  onGone(): void;
}

/** One user's live view of one chat, until `signal` aborts. An event only says what to read again. */
export class Chat {
  readonly thread: Thread;
  readonly outbox: Outbox;
  status!: Status;
  calls: ActionCall[] = [];
  /** The turn whose next bubble is a voice note. */
  recordingTurn: string | null = null;
  isLost = false;
  /** Why the last read failed. */
  problem: Problem | undefined;
  #tabs: Tabs | undefined;
  #stream: AbortController | undefined;
  #isWatched = false;
  #stale = { all: true, calls: true, ids: new Set<string>() };
  #isReadDue = false;
  #reads: Promise<unknown> = Promise.resolve();

  constructor(
    readonly session: Session,
    readonly place: Place,
  ) {
    this.thread = new Thread(place);
    this.outbox = new Outbox({ ...session, place, key: session.draftKey, onPosted: () => this.refresh() });
  }

  get unread(): number {
    return this.#isWatched ? 0 : (this.status.unreadCount ?? 0);
  }

  isOwn({ author, userId }: Pick<Line, 'author' | 'userId'>): boolean {
    return author === 'user' && (userId ?? this.session.userId) === this.session.userId;
  }

  async open(): Promise<void> {
    const { signal, draftKey } = this.session;
    await this.#read();
    signal.throwIfAborted();
    const poll = setInterval(() => this.#poll(), POLL_MS);
    signal.addEventListener('abort', () => clearInterval(poll));
    this.outbox.resume();
    this.#tabs = joinTabs(draftKey, signal, { onChange: () => this.#adjustStream(), onRead: () => this.refresh() });
    this.#adjustStream();
  }

  #poll(): void {
    this.outbox.resend();
    if (!document.hidden || !this.#stream) this.refresh({ calls: this.calls.length > 0 });
  }

  /** Notes whether the user can see the end of the thread. Only then is it marked read. */
  watch(isWatched: boolean): void {
    if (isWatched === this.#isWatched) return;
    this.#isWatched = isWatched;
    if (isWatched && this.status.unreadCount) this.#inTurn(() => this.#markRead()).catch(() => this.refresh());
    this.session.onChange();
  }

  readEarlier(): Promise<void> {
    return this.#inTurn(() => this.thread.readEarlier()).then(this.session.onChange);
  }

  /** Has the end of the chat read again, and whatever else is named. Calls that come together lead to one read. */
  refresh({ all, calls, id }: { all?: boolean; calls?: boolean; id?: string | undefined } = {}): void {
    this.#stale.all ||= !!all;
    this.#stale.calls ||= !!(all || calls);
    if (id) this.#stale.ids.add(id);
    if (this.#isReadDue || this.session.signal.aborted) return;
    this.#isReadDue = true;
    void this.#inTurn(async () => {
      this.#isReadDue = false;
      try {
        for (const line of await this.#read()) this.session.onLine(line);
        // A mark fails if its message has just been deleted. The next read marks again.
        await this.#markRead().catch(() => {});
        await sleep(READ_GAP_MS);
      } catch (error) {
        this.#fail(error);
        // The reads that events ask for meanwhile wait too, so a gateway in trouble gets no more of them.
        await sleep(RETRY_MS);
        this.refresh({ all: true });
      }
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#reads.then(work);
    this.#reads = done.catch(() => {});
    return done;
  }

  async #read(): Promise<Line[]> {
    const { kith, signal } = this.session;
    const { all, calls, ids } = this.#stale;
    this.#stale = { all: false, calls: false, ids: new Set() };
    const accepted = this.outbox.outgoing.filter(({ state }) => state === 'accepted');
    const { lines } = this.thread;
    const from = all ? 0 : lines.findIndex((line, index) => ids.has(line.id) || index === lines.length - 1);
    const query = { ...this.place.filter, status: 'waiting' } as const;
    const status = await this.place.status();
    if (calls) this.calls = (await kith.request('get', '/v1/action-calls', { query, signal })).data.reverse();
    const added = await this.thread.refresh(from);
    this.status = status;
    this.problem = undefined;
    this.outbox.settle(this.thread.lines, accepted);
    return added;
  }

  async #markRead(): Promise<void> {
    const last = this.thread.lines.at(-1);
    if (!this.#isWatched || !last || !this.status.unreadCount) return;
    this.status.unreadCount = (await this.place.markRead(last.id)).unreadCount;
    this.#tabs?.tellRead();
    this.session.onChange();
  }

  #fail(error: unknown): void {
    const { signal, onGone, onProblem, onChange } = this.session;
    if (signal.aborted) return;
    if (hasCode(error, 'conversation_not_found') || hasCode(error, 'room_not_found')) onGone();
    else {
      this.problem = problemOf(error);
      onProblem(this.problem);
      onChange();
    }
  }

  #note({ type, data }: KithEvent): void {
    const { messageId, messageIds = [], turnId, recording } = Object(data);
    if (type.endsWith('typing.started')) this.recordingTurn = recording ? turnId : null;
    for (const id of messageIds) this.#stale.ids.add(id);
    this.refresh({ id: messageId, calls: type.includes('action.') });
  }

  /** Opens or closes the stream, as the tab is shown or gives way to another. */
  #adjustStream(): void {
    const { kith, signal, onChange } = this.session;
    if (!this.#tabs?.mayStream()) {
      this.#stream?.abort();
      this.#stream = undefined;
    } else if (!this.#stream) {
      this.#stream = new AbortController();
      void follow(kith, this.place, AbortSignal.any([signal, this.#stream.signal]), {
        onOpen: () => {
          this.isLost = false;
          onChange();
          this.outbox.resend();
          // A read that begins after the stream has opened sees all that came before the stream's first event.
          this.refresh({ all: true });
        },
        onEvent: (event) => this.#note(event),
        onLost: () => {
          this.isLost = true;
          onChange();
        },
        onError: (error) => this.#fail(error),
      });
    }
  }
}
