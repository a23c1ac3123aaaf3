// One bot's sessions on Discord's gateway.
import { randomBytes } from 'node:crypto';
import type { WebSocket } from 'ws';
import { Inbox } from '../../inbox.ts';

const OP = { dispatch: 0, heartbeat: 1, identify: 2, resume: 6, reconnect: 7, invalid: 9, hello: 10, ack: 11 };
const INTENT = { guilds: 1, messages: 1 << 9, reactions: 1 << 10, content: 1 << 15 };
const PRIVILEGED = (1 << 1) | (1 << 8) | INTENT.content;
const IDENTIFY_GAP_MS = 5000;

interface Session {
  id: string;
  intents: number;
  shard: number;
  /** Every dispatch so far. Its sequence number is its index plus one. */
  log: string[];
  socket?: WebSocket | undefined;
}

interface Login {
  token?: string;
  intents?: number;
  shard?: [number, number];
  properties?: object;
  session_id?: string;
  seq?: number;
}

export interface GatewayOwner {
  accepts(token: string | undefined): boolean;
  /** Gives the fields of READY that describe the bot, and its guilds in full. */
  describe(): { ready: object; guilds: { id: string }[] };
}

export class Gateway {
  readonly connections = new Inbox<number>();
  /** How each connection began. */
  readonly logins = new Inbox<'identify' | 'resume'>();
  readonly heartbeats = new Inbox<number | null>();
  heartbeatMs = 41_250;
  acknowledgesHeartbeats = true;
  /** The privileged intents that are switched on in the developer portal. */
  granted = INTENT.content;
  shards = 1;
  startLimit = { total: 1000, remaining: 1000, reset_after: 86_400_000, max_concurrency: 1 };
  readonly #sessions = new Map<string, Session>();
  readonly #sockets = new Set<WebSocket>();
  readonly #identifiedAt = new Map<number, number>();

  constructor(readonly owner: GatewayOwner) {}

  serve(socket: WebSocket, url: string): void {
    let session: Session | undefined;
    this.#sockets.add(socket);
    socket.on('error', () => socket.terminate());
    socket.on('close', (code) => {
      this.#sockets.delete(socket);
      if (session?.socket !== socket) return;
      session.socket = undefined;
      if (code === 1000 || code === 1001) this.#sessions.delete(session.id);
    });
    socket.on('message', (bytes: Buffer) => {
      if (bytes.length > 4096) return socket.close(4002);
      const { op, d } = JSON.parse(bytes.toString());
      if (op === OP.heartbeat) {
        if (this.acknowledgesHeartbeats) socket.send(JSON.stringify({ op: OP.ack }));
        this.heartbeats.add(d);
      } else if (op !== OP.identify && op !== OP.resume) socket.close(session ? 4001 : 4003);
      else if (session) socket.close(4005);
      else if (!this.owner.accepts(d.token)) socket.close(4004, 'Authentication failed.');
      else {
        session = op === OP.identify ? this.#identify(socket, d, url) : this.#resume(socket, d);
        if (!session) return;
        this.logins.add(op === OP.identify ? 'identify' : 'resume');
        this.connections.add(performance.now());
      }
    });
    socket.send(JSON.stringify({ op: OP.hello, d: { heartbeat_interval: this.heartbeatMs } }));
  }

  /** Sends an event to each session that has its shard and its intent, or keeps it there for a resume. */
  dispatch(type: string, data: { guild_id?: string | undefined; [field: string]: unknown }): void {
    const inGuild = type.startsWith('MESSAGE_REACTION') ? INTENT.reactions : INTENT.messages;
    // The intents for direct messages lie three bits above those for guilds.
    const intent = type.startsWith('MESSAGE_') ? inGuild << (data.guild_id ? 0 : 3) : INTENT.guilds;
    for (const session of this.#sessions.values()) {
      if (session.shard !== this.#shardOf(data.guild_id)) continue;
      if (type !== 'INTERACTION_CREATE' && !(session.intents & intent)) continue;
      const hidden = data.guild_id && 'content' in data && !(session.intents & INTENT.content);
      this.#send(session, type, hidden ? { ...data, content: '', attachments: [], embeds: [] } : data);
    }
  }

  /** Closes each connection with a code, or breaks it if there is none. */
  close(code?: number): void {
    for (const socket of this.#sockets) code ? socket.close(code) : socket.terminate();
  }

  askToReconnect(): void {
    for (const socket of this.#sockets) socket.send(JSON.stringify({ op: OP.reconnect, d: null }));
  }

  /** Forgets every session, as Discord does some time after its connection ends. */
  expireSessions(): void {
    for (const { socket } of this.#sessions.values()) if (socket) this.#invalidate(socket);
    this.#sessions.clear();
    this.#identifiedAt.clear();
  }

  #identify(socket: WebSocket, { intents, properties, shard: [shard, count] = [0, 1] }: Login, url: string) {
    if (!properties) return void socket.close(4002);
    if (typeof intents !== 'number') return void socket.close(4013);
    if (intents & PRIVILEGED & ~this.granted) return void socket.close(4014, 'Disallowed intent(s).');
    if (count !== this.shards) return void socket.close(count < this.shards ? 4011 : 4010);
    if (this.startLimit.remaining <= 0) return void socket.close(4004);
    const bucket = shard % this.startLimit.max_concurrency;
    if (Date.now() - (this.#identifiedAt.get(bucket) ?? 0) < IDENTIFY_GAP_MS) return this.#invalidate(socket);
    this.#identifiedAt.set(bucket, Date.now());
    this.startLimit.remaining--;

    const session: Session = { id: randomBytes(16).toString('hex'), intents, shard, log: [], socket };
    this.#sessions.set(session.id, session);
    const { ready, guilds } = this.owner.describe();
    const own = guilds.filter(({ id }) => this.#shardOf(id) === shard);
    this.#send(session, 'READY', {
      ...ready,
      v: 10,
      guilds: own.map(({ id }) => ({ id, unavailable: true })),
      session_id: session.id,
      resume_gateway_url: url,
      shard: [shard, count],
    });
    if (intents & INTENT.guilds) for (const guild of own) this.#send(session, 'GUILD_CREATE', guild);
    return session;
  }

  #resume(socket: WebSocket, { session_id: id = '', seq }: Login): Session | undefined {
    const session = this.#sessions.get(id);
    if (!session) return this.#invalidate(socket);
    if (typeof seq !== 'number' || seq > session.log.length) return void socket.close(4007);
    session.socket?.terminate();
    session.socket = socket;
    for (const payload of session.log.slice(seq)) if (!payload.startsWith('{"t":"RESUMED"')) socket.send(payload);
    this.#send(session, 'RESUMED', {});
    return session;
  }

  #invalidate(socket: WebSocket): undefined {
    socket.send(JSON.stringify({ op: OP.invalid, d: false }));
  }

  #send(session: Session, type: string, data: object): void {
    const payload = JSON.stringify({ t: type, op: OP.dispatch, s: session.log.length + 1, d: data });
    session.log.push(payload);
    session.socket?.send(payload);
  }

  #shardOf(guildId: string | undefined): number {
    return guildId ? Number((BigInt(guildId) >> 22n) % BigInt(this.shards)) : 0;
  }
}
