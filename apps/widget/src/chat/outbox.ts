import type { StoredFile } from '@kith/client';
import { problemOf } from '../problems.ts';
import type { Line, Place } from './place.ts';

/** A recording has a `type`, since its bytes alone look like a video's. */
export type Enclosed = StoredFile & { type?: string | undefined };

export interface Draft {
  text: string;
  files: Enclosed[];
  replyTo?: string | undefined;
}

export interface Outgoing extends Draft {
  clientId: string;
  state: 'sending' | 'accepted' | 'failed';
  error?: unknown;
}

interface Kept {
  userId: string;
  draft: Draft;
  outgoing: Outgoing[];
}

/** Uses the tab's storage. A browser may refuse it, and the draft then lasts only as long as the page. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export const forgetDraft = (key: string): void => withStorage((storage) => storage.removeItem(key));

const isCutOff = ({ error }: Outgoing): boolean =>
  !!error && problemOf(error).isPassing && Object(error).status !== 429;

interface Sender {
  place: Place;
  userId: string;
  /** Where the tab's storage keeps this chat's draft. */
  key: string;
  signal: AbortSignal;
  onChange(): void;
  onPosted(): void;
}

/** What the user has written and the thread does not have yet. It outlasts a reload, for the same user only. */
export class Outbox {
  draft: Draft = { text: '', files: [] };
  outgoing: Outgoing[] = [];
  #posting: Promise<void> = Promise.resolve();

  constructor(private readonly sender: Sender) {
    const kept = withStorage((storage): Kept | null => JSON.parse(storage.getItem(sender.key) ?? 'null'));
    if (kept?.userId !== sender.userId) forgetDraft(sender.key);
    else [this.draft, this.outgoing] = [kept.draft, kept.outgoing];
  }

  #changed(): void {
    const { userId, key, signal, onChange } = this.sender;
    if (signal.aborted) return;
    const outgoing = this.outgoing.map((message) => ({
      ...message,
      state: isCutOff(message) ? 'sending' : message.state,
      error: undefined,
    }));
    withStorage((storage) => storage.setItem(key, JSON.stringify({ userId, draft: this.draft, outgoing })));
    onChange();
  }

  write(change: Partial<Draft>): void {
    this.draft = { ...this.draft, ...change };
    this.#changed();
  }

  sendDraft(): void {
    // `randomUUID` is missing from pages that are served over plain HTTP.
    const clientId = crypto.getRandomValues(new Uint32Array(4)).join('-');
    const message: Outgoing = { ...this.draft, text: this.draft.text.trim(), clientId, state: 'sending' };
    this.outgoing.push(message);
    this.draft = { text: '', files: [] };
    this.post(message);
  }

  /** Posts a message after those before it. Its `clientId` stays, so a second try cannot store it twice. */
  post(message: Outgoing): void {
    const { place, onPosted } = this.sender;
    const { text, clientId, replyTo, files } = message;
    Object.assign(message, { state: 'sending', error: undefined });
    this.#changed();
    this.#posting = this.#posting.then(async () => {
      const attachments = files.map(({ id, type }) => ({ fileId: id, type }));
      await place.post({ text, clientId, replyTo, attachments }).then(
        () => Object.assign(message, { state: 'accepted' }),
        (error: unknown) => Object.assign(message, { state: 'failed', error }),
      );
      this.#changed();
      onPosted();
    });
  }

  /** Posts what was still to go before a reload. */
  resume(): void {
    for (const message of this.outgoing) if (message.state === 'sending') this.post(message);
  }

  /** Posts what failed only for want of a connection. What Kith refused waits for the user. */
  resend(): void {
    for (const message of this.outgoing) if (isCutOff(message)) this.post(message);
  }

  discard(message: Outgoing): void {
    this.outgoing = this.outgoing.filter((other) => other !== message);
    this.#changed();
  }

  /** Moves a message that failed back into the draft. */
  reopen(message: Outgoing): void {
    const { text, files, replyTo = message.replyTo } = this.draft;
    this.draft = {
      text: [message.text, text].filter(Boolean).join('\n'),
      files: [...message.files, ...files],
      replyTo,
    };
    this.discard(message);
  }

  /** Drops the messages that the thread now has, and those that were `accepted` before it was read. */
  settle(lines: Line[], accepted: Outgoing[]): void {
    const stored = new Set(lines.map(({ clientId }) => clientId));
    this.outgoing = this.outgoing.filter((message) => !stored.has(message.clientId) && !accepted.includes(message));
    this.#changed();
  }
}
