import type { Line } from './chat/place.ts';
import { Connection } from './connection.ts';
import { Problem } from './problems.ts';
import { CHAT_ATTRIBUTES, settingsOf, textsIn } from './settings.ts';
import { fetchToken, type GetToken } from './sign-in.ts';
import { type Texts, wordingOf } from './texts.ts';
import { createFrame, type Frame } from './view/frame.ts';
import styles from './view/styles.css?inline';

// A constructed stylesheet needs no `style-src` in the page's policy.
const SHEET = new CSSStyleSheet();
SHEET.replaceSync(styles);

/** `<kith-chat>`: ties a connection and a view to the element's attributes and to its time in the page. */
export class KithChat extends HTMLElement {
  static observedAttributes = [...CHAT_ATTRIBUTES, 'launcher', 'open', 'texts', 'lang'];

  readonly #root = this.attachShadow({ mode: 'open' });
  #getToken: GetToken | undefined;
  #texts: Texts | undefined;
  #connection: Connection | undefined;
  #misconfigured: Problem | undefined;
  #frame: Frame | undefined;
  #inPage: AbortController | undefined;
  #isStartDue = false;
  #unread = 0;
  #reported = '';

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [SHEET];
  }

  get getToken(): GetToken | undefined {
    return this.#getToken;
  }

  /** A framework may set a new function on every render, so the chat stays unless the user turns out to be another. */
  set getToken(getToken: GetToken | undefined) {
    if (getToken === this.#getToken) return;
    this.#getToken = getToken;
    if (this.#connection?.chat) this.#connection.check();
    else this.refresh();
  }

  get texts(): Texts {
    return this.#texts ?? textsIn(this);
  }

  set texts(texts: Texts) {
    if (JSON.stringify(texts) === JSON.stringify(this.#texts)) return;
    this.#texts = texts;
    if (this.#frame) this.#draw();
  }

  get open(): boolean {
    return this.hasAttribute('open');
  }

  set open(isOpen: boolean) {
    this.toggleAttribute('open', !!isOpen);
  }

  get unread(): number {
    return this.#unread;
  }

  /** Clears the chat at once, and starts again with a new token. */
  refresh(): void {
    this.#stop();
    if (!this.#inPage || this.#isStartDue) return;
    this.#isStartDue = true;
    const start = (): void => {
      this.#isStartDue = false;
      if (this.#inPage) this.#start();
    };
    // A later script of the page may still set `getToken`, and attributes often change together.
    if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', start, { once: true });
    else queueMicrotask(start);
  }

  connectedCallback(): void {
    if (this.#inPage) this.#frame?.update();
    else this.#enterPage();
  }

  #enterPage(): void {
    // A property that was set before the script loaded would hide its setter.
    for (const name of ['getToken', 'texts', 'open'])
      if (Object.hasOwn(this, name)) {
        const value = Reflect.get(this, name);
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
    this.#inPage = new AbortController();
    const check = (): void => void (document.hidden || this.#connection?.check());
    for (const type of ['focus', 'visibilitychange']) addEventListener(type, check, { signal: this.#inPage.signal });
    this.refresh();
  }

  disconnectedCallback(): void {
    // An element that is only being moved is back in the page by then.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#inPage?.abort();
      this.#inPage = undefined;
      this.#stop();
    });
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now || !this.#frame) return;
    if (CHAT_ATTRIBUTES.includes(name)) this.refresh();
    else if (name === 'texts' || name === 'lang') this.#draw();
    else this.#frame.update();
  }

  #stop(): void {
    this.#connection?.end();
    this.#frame?.end();
    this.#connection = this.#frame = this.#misconfigured = undefined;
    this.#root.replaceChildren();
  }

  #start(): void {
    const settings = settingsOf(this, !!this.#getToken);
    if (settings instanceof Problem) this.#misconfigured = settings;
    else {
      const getToken = (): unknown =>
        this.#getToken ? this.#getToken() : fetchToken(this.getAttribute('token-url') ?? '');
      this.#connection = new Connection({ gateway: settings.gateway, getToken }, settings.target, {
        onChange: () => this.#update(),
        onLine: (line) => this.#announce(line),
        onProblem: (problem) => this.#report(problem),
        onOutdated: () => this.refresh(),
      });
    }
    this.#draw();
    if (settings instanceof Problem) this.#report(settings);
  }

  #draw(): void {
    this.#frame?.end();
    this.#frame = createFrame(this, wordingOf(this.texts, this.closest('[lang]')?.getAttribute('lang') ?? undefined), {
      chat: () => this.#connection?.chat,
      problem: () => this.#misconfigured ?? this.#connection?.problem,
    });
    this.#root.replaceChildren(...this.#frame.nodes);
    this.#update();
  }

  #update(): void {
    this.#frame?.update();
    const { chat, problem } = this.#connection ?? {};
    if (chat && !chat.problem && !problem) this.#reported = '';
    const count = chat?.unread ?? 0;
    if (count === this.#unread) return;
    this.#unread = count;
    this.#emit('kith-unread', { count });
  }

  #announce(line: Line): void {
    this.#frame?.announce(line);
    this.#emit('kith-message', structuredClone(line));
  }

  /** Tells the page and the console of a problem, once for as long as it lasts. */
  #report({ code, message }: Problem): void {
    if (message === this.#reported) return;
    this.#reported = message;
    if (code !== 'signedOut') console.error(`<kith-chat>: ${message}`);
    this.#emit('kith-error', { code, message });
  }

  #emit(type: string, detail: object): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}
