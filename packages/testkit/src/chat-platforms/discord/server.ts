// A local Discord: its HTTP API, its CDN and its gateway, written from discord.com/developers/docs.
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { WebSocketServer } from 'ws';
import { type Arrival, freePort, LocalServer, Raw } from '../../http.ts';
import type { ChatImitation } from '../imitation.ts';
import { ImitatedDiscordBot } from './bot.ts';
import type { Upload } from './messages.ts';
import { refuse } from './objects.ts';
import { RateLimits } from './rate-limits.ts';
import { BOT_ROUTES, TOKEN_ROUTES } from './routes.ts';

const ROUTES = Object.entries({ ...BOT_ROUTES, ...TOKEN_ROUTES }).map(([name, run]) => ({
  name,
  run,
  pattern: new RegExp(`^${name.replace(' ', ' /api/v10').replaceAll('*', '([^/]+)')}$`),
}));

async function readBody({ headers, body, bytes }: Arrival): Promise<{ json: unknown; files: Upload[] }> {
  const type = headers['content-type'] ?? '';
  if (type.startsWith('application/json')) return { json: JSON.parse(body), files: [] };
  if (!type.startsWith('multipart/form-data')) return body ? refuse(50035) : { json: {}, files: [] };
  const form = await new Response(new Uint8Array(bytes), { headers: { 'content-type': type } }).formData();
  const files: Upload[] = [];
  for (const [key, file] of form) {
    if (typeof file === 'string' || !/^files\[\d+\]$/.test(key)) continue;
    files.push({ name: file.name, type: file.type, bytes: Buffer.from(await file.arrayBuffer()) });
  }
  return { json: JSON.parse(String(form.get('payload_json') ?? '{}')), files };
}

export class DiscordServer implements ChatImitation {
  readonly name = 'discord';
  readonly can = { reply: true, tellDeletions: true, showTyping: true, speakAsCast: true, findSent: true };
  readonly #bots: ImitatedDiscordBot[] = [];
  readonly #limits = new RateLimits();
  readonly #http = new LocalServer((arrival, response) => this.#answer(arrival, response));
  #gateway: WebSocketServer | undefined;
  #gatewayPort = 0;

  async start(): Promise<void> {
    this.#http.port ||= await freePort();
    await this.#http.start();
    this.#gatewayPort ||= await freePort();
    this.#gateway = new WebSocketServer({ host: '127.0.0.1', port: this.#gatewayPort });
    this.#gateway.on('connection', (socket, request) => {
      const { pathname, searchParams } = new URL(request.url ?? '', this.#http.origin);
      const bot = this.#bots.find(({ user }) => pathname === `/${user.id}`);
      if (!bot || searchParams.get('v') !== '10') socket.close(4012);
      else bot.gateway.serve(socket, this.#gatewayUrl(bot));
    });
    await once(this.#gateway, 'listening');
  }

  async stop(): Promise<void> {
    const gateway = this.#gateway;
    this.#gateway = undefined;
    const closed = gateway && once(gateway, 'close');
    gateway?.close();
    for (const socket of gateway?.clients ?? []) socket.terminate();
    await Promise.all([closed, this.#http.stop()]);
  }

  addBot(): ImitatedDiscordBot {
    const bot = new ImitatedDiscordBot(() => this.#http.origin);
    this.#bots.push(bot);
    return bot;
  }

  /** Each bot has an address of its own, so that a test can set the heartbeat that comes before the token. */
  #gatewayUrl(bot: ImitatedDiscordBot): string {
    return `ws://127.0.0.1:${this.#gatewayPort}/${bot.user.id}`;
  }

  async #answer(arrival: Arrival, response: ServerResponse): Promise<Raw | undefined> {
    const url = new URL(arrival.path, this.#http.origin);
    if (url.pathname.startsWith('/attachments/')) {
      // The real CDN would ignore a token. This one refuses it, so that a test sees a client send one.
      if (arrival.headers.authorization) return new Raw(400);
      const file = this.#bots.map(({ files }) => files.get(url.pathname)).find(Boolean);
      return file && url.searchParams.has('hm') ? file : new Raw(404);
    }
    // Node's own Date header is cached, and can be behind when the process is busy.
    const headers: Record<string, string> = { date: new Date().toUTCString() };
    try {
      const body = await this.#run(arrival, url, headers);
      return new Raw(body === undefined ? 204 : 200, body, headers);
    } catch (error) {
      if (error instanceof Raw) return new Raw(error.status, error.body, { ...headers, ...error.headers });
      response.destroy();
      return undefined;
    }
  }

  async #run(arrival: Arrival, url: URL, headers: Record<string, string>): Promise<unknown> {
    const line = `${arrival.method} ${url.pathname.replaceAll('%40me', '@me')}`;
    const route = ROUTES.find(({ pattern }) => pattern.test(line));
    if (!route) throw new Raw(404, { code: 0, message: '404: Not Found' });
    if (!arrival.headers['user-agent']?.startsWith('DiscordBot (')) throw new Raw(403, 'error code: 1010');
    const parts = (route.pattern.exec(line) ?? []).slice(1).map(decodeURIComponent);
    const byToken = route.name in TOKEN_ROUTES;
    const bot = this.#bots.find(({ token, revoked, secrets }) =>
      byToken ? secrets.includes(parts[1] ?? '') : arrival.headers.authorization === `Bot ${token}` && !revoked,
    );
    if (!bot) throw byToken ? refuse(10015) : new Raw(401, { code: 0, message: '401: Unauthorized' });
    bot.requests.add(line);
    if (!byToken) this.#limits.countGlobal(bot.user.id, bot.limitedUntil);
    this.#limits.countRoute(route.name, `${bot.user.id} ${parts.slice(0, byToken ? 2 : 1)}`, headers);
    const call = { bot, query: url.searchParams, gatewayUrl: this.#gatewayUrl(bot), ...(await readBody(arrival)) };
    return route.run(call, ...parts);
  }
}
