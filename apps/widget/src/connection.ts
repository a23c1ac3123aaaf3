import { KithClient } from '@kith/client';
import { Chat } from './chat/chat.ts';
import { sleep } from './chat/follow.ts';
import { forgetDraft } from './chat/outbox.ts';
import { type Line, openPlace, type Target } from './chat/place.ts';
import { Problem, problemOf } from './problems.ts';
import { type Access, signIn } from './sign-in.ts';

const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 30_000;

interface Listener {
  onChange(): void;
  onLine(line: Line): void;
  onProblem(problem: Problem): void;
  /** Called when this connection is of no more use, and the element must start again. */
  onOutdated(): void;
}

/** Signs in and opens a chat, and tries again while that may help. It serves one user, and ends if another signs in. */
export class Connection {
  chat: Chat | undefined;
  /** Why there is no chat, or why its token could not be renewed. */
  problem: Problem | undefined;
  readonly #ended = new AbortController();
  readonly #draftKey: string;
  #userId: string | undefined;
  #failures = 0;
  #isCheckDue = false;
  #checks: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly access: Access,
    private readonly target: Target,
    private readonly listener: Listener,
  ) {
    this.#draftKey = `kith-chat ${JSON.stringify([access.gateway, target.room, target.persona])}`;
    void this.#open();
  }

  end(): void {
    this.#ended.abort();
  }

  /** Asks the host who is signed in, since that may have changed in another tab. */
  check(): void {
    if (this.problem?.code === 'signedOut') this.listener.onOutdated();
    else if (this.chat && !this.#isCheckDue) {
      this.#isCheckDue = true;
      // A check that is under way may have asked before the change, so one more follows it.
      this.#checks = this.#checks.then(() => {
        this.#isCheckDue = false;
        return this.#renew().catch(() => {});
      });
    }
  }

  /** Wraps a listener, so that an answer which comes after the end is never shown. */
  #whileOpen<Given extends unknown[]>(listen: (...given: Given) => void): (...given: Given) => void {
    return (...given) => void (this.#ended.signal.aborted || listen(...given));
  }

  readonly #report = this.#whileOpen((problem: Problem | undefined) => {
    this.problem = problem;
    if (problem?.code === 'signedOut') forgetDraft(this.#draftKey);
    if (problem) this.listener.onProblem(problem);
    else this.#failures = 0;
    this.listener.onChange();
  });

  #wait(): Promise<void> {
    return sleep(Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** this.#failures++));
  }

  /** Gives a new token of the same user. Another user's token never reaches this connection's requests. */
  async #renew(): Promise<string> {
    this.#ended.signal.throwIfAborted();
    const identity = await signIn(this.access).catch((error: unknown) => {
      if (problemOf(error).code !== 'signedOut') throw error;
    });
    if (identity && identity.userId === this.#userId) return identity.token;
    this.#whileOpen(this.listener.onOutdated)();
    throw new Problem('signedOut', 'The user has changed.');
  }

  #clientWith(first: string): KithClient {
    let pause: Promise<void> | undefined;
    // The stream asks for a token every second while it has none, so a failure makes the next try wait.
    const getToken = async (): Promise<string> => {
      await pause;
      try {
        const token = await this.#renew();
        this.#report(undefined);
        return token;
      } catch (error) {
        pause = this.#wait();
        this.#report(problemOf(error));
        throw error;
      }
    };
    return new KithClient({ url: this.access.gateway, apiKey: first, getToken });
  }

  async #open(): Promise<void> {
    const { signal } = this.#ended;
    const { onChange, onLine, onProblem, onOutdated } = this.listener;
    while (!signal.aborted) {
      try {
        const { token, userId } = await signIn(this.access);
        this.#userId = userId;
        const visit = { kith: this.#clientWith(token), userId, signal };
        const session = {
          ...visit,
          draftKey: this.#draftKey,
          onChange: this.#whileOpen(onChange),
          onLine: this.#whileOpen(onLine),
          onProblem: this.#whileOpen(onProblem),
          onGone: this.#whileOpen(onOutdated),
        };
        const chat = new Chat(session, await openPlace(visit, this.target));
        await chat.open();
        this.chat = chat;
        return this.#report(undefined);
      } catch (error) {
        const problem = problemOf(error);
        this.#report(problem);
        if (!problem.isPassing) return;
        await this.#wait();
      }
    }
  }
}
