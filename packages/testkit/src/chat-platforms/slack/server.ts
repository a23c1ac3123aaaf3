// A local Slack: the Web API with its tokens, scopes and rate limits, the file hosts, and Socket Mode.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { type Arrival, freePort, LocalServer, Raw } from '../../http.ts';
import type { ChatImitation } from '../imitation.ts';
import { SlackApp } from './bot.ts';
import { type Method, MissingScope, needScope, READING, TIER } from './reading.ts';
import type { Arguments } from './rendering.ts';
import { type Fields, Refusal, Workspace } from './workspace.ts';
import { WRITING } from './writing.ts';

const CONNECT = 'apps.connections.open';
/** A channel takes one message a second, and short bursts that Slack does not quantify. Here that is 10 in 5 seconds. */
const BURST = { messages: 10, ms: 5000 };

class RateLimit extends Refusal {
  constructor(readonly waitMs: number) {
    super('ratelimited');
  }
}

export class SlackServer implements ChatImitation {
  readonly name = 'slack';
  readonly can = { reply: false, tellDeletions: true, showTyping: false, speakAsCast: true, findSent: true };
  readonly #apps: SlackApp[] = [];
  readonly #http = new LocalServer((arrival, response) => this.#handle(arrival, response));
  readonly #tickets = new Map<string, SlackApp>();
  /** The times of recent calls, by app and method, and of recent messages, by channel. */
  readonly #recent = new Map<string, number[]>();
  #sockets: WebSocketServer | undefined;
  readonly #methods: Record<string, Method> = {
    ...READING,
    ...WRITING,
    [CONNECT]: { perMinute: TIER[3], run: (workspace) => ({ url: this.#ticket(workspace) }) },
  };

  async start(): Promise<void> {
    this.#sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', (socket, { url = '' }) => {
      const app = this.#tickets.get(url);
      this.#tickets.delete(url);
      if (app) app.workspace.sockets.accept(socket);
      else socket.terminate();
    });
    await once(this.#sockets, 'listening');
    this.#http.port ||= await freePort();
    await this.#http.start();
  }

  async stop(): Promise<void> {
    await this.#http.stop();
    for (const app of this.#apps) app.disconnect();
    for (const socket of this.#sockets?.clients ?? []) socket.terminate();
    this.#sockets?.close();
  }

  /** Installs an app in a workspace of its own. With a manifest, it has only those scopes and events. */
  addBot(manifest?: Workspace['manifest']): SlackApp {
    const app = new SlackApp(new Workspace(this.#http.origin, manifest));
    this.#apps.push(app);
    return app;
  }

  #ticket(workspace: Workspace): string {
    const path = `/link/?ticket=${randomUUID()}`;
    for (const app of this.#apps) if (app.workspace === workspace) this.#tickets.set(path, app);
    return `ws://127.0.0.1:${(this.#sockets?.address() as AddressInfo | null)?.port}${path}`;
  }

  async #handle(arrival: Arrival, response: ServerResponse): Promise<Raw | undefined> {
    const token = arrival.headers.authorization?.replace('Bearer ', '') ?? '';
    const app = this.#apps.find(({ secrets }) => secrets.includes(token));
    if (!arrival.path.startsWith('/api/')) return this.#file(arrival, app);
    if (!app) return new Raw(200, { ok: false, error: token ? 'invalid_auth' : 'not_authed' });
    const method = arrival.path.slice('/api/'.length);
    try {
      const result = await this.#call(app, token, method, Object.fromEntries(new URLSearchParams(arrival.body)));
      app.calls.add({ method });
      const scopes = app.workspace.manifest?.scopes.join(',');
      if (result) return new Raw(200, { ok: true, ...result }, scopes ? { 'x-oauth-scopes': scopes } : {});
      response.destroy();
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      app.calls.add({ method, error: error.message });
      const body = { ok: false, error: error.message, ...(error instanceof MissingScope && { needed: error.needed }) };
      if (!(error instanceof RateLimit)) return new Raw(200, body);
      return new Raw(429, body, { 'retry-after': String(Math.ceil(error.waitMs / 1000)) });
    }
  }

  /** Gives nothing if the client is to lose its connection. */
  async #call(app: SlackApp, token: string, name: string, args: Arguments): Promise<Fields | undefined> {
    const { workspace } = app;
    const method = this.#methods[name];
    if (!method) throw new Refusal('unknown_method');
    if (workspace.revoked) throw new Refusal('token_revoked');
    if ((name === CONNECT) !== (token === workspace.appToken)) throw new Refusal('not_allowed_token_type');
    if (method.scope) needScope(workspace, method.scope);
    this.#count(`${workspace.appId} ${name}`, method.perMinute, 60_000);
    const error = await app.onCall(name, args);
    if (error) throw error === 'ratelimited' ? new RateLimit(1000) : new Refusal(error);
    const outcome = method.run(workspace, args);
    if (typeof outcome !== 'function') return outcome;

    const { id, limitedUntil } = workspace.conversation(args.channel ?? args.channel_id ?? '');
    if (limitedUntil > performance.now()) throw new RateLimit(limitedUntil - performance.now());
    this.#count(id, BURST.messages, BURST.ms);
    let result: Fields | undefined;
    try {
      await app.onSend(() => {
        result ??= outcome();
      });
    } catch {
      return undefined;
    }
    if (!result) throw new Refusal('internal_error');
    return result;
  }

  #count(key: string, most: number, windowMs: number): void {
    const now = performance.now();
    const times = (this.#recent.get(key) ?? []).filter((time) => time > now - windowMs);
    if (times.length >= most) throw new RateLimit((times[0] ?? now) + windowMs - now);
    this.#recent.set(key, [...times, now]);
  }

  /** An upload needs no token. A download without the right one gets the sign-in page, with status 200. */
  #file({ path, method, bytes }: Arrival, app: SlackApp | undefined): Raw {
    const id = path.split('/').at(-1) ?? '';
    const owner = this.#apps.find(({ workspace }) => workspace.files.has(id));
    const file = owner?.workspace.files.get(id);
    if (!owner || !file) return new Raw(404);
    if (path.startsWith('/upload/')) {
      if (method !== 'POST' || file.completed || bytes.length !== file.body.size) return new Raw(400);
      file.bytes = new Uint8Array(bytes);
      return new Raw(200, `OK - ${bytes.length}`);
    }
    if (app !== owner || owner.workspace.revoked || !owner.workspace.hasScope('files:read'))
      return new Raw(200, '<!DOCTYPE html><title>Slack</title>Sign in', { 'content-type': 'text/html; charset=utf-8' });
    return new Raw(200, file.bytes, { 'content-type': String(file.body.mimetype) });
  }
}
