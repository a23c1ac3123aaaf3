// Slack's side of Socket Mode, after https://docs.slack.dev/apis/events-api/using-socket-mode.
import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import { Inbox } from '../../inbox.ts';
import { patientTimeout } from '../../timeout.ts';

const ACKNOWLEDGE_MS = 3000;
/** The waits before the three retries of an event that is not acknowledged. */
const RETRY_MS = [0, 60_000, 300_000];
const MOST_CONNECTIONS = 10;
const PING_MS = 10_000;

/** The connections of one app. An event that finds none open is retried like one that was not acknowledged. */
export class AppSockets {
  readonly connections = new Inbox<number>();
  readonly acknowledged = new Inbox<string>();
  /** Every envelope that was sent, and whether it was acknowledged in time. It is added once that is known. */
  readonly envelopes = new Inbox<{ type: string; attempt: number; inTime: boolean }>();
  /** Whether a new connection gets its `hello`. */
  greets = true;
  readonly #open = new Set<WebSocket>();
  readonly #waiting = new Map<string, () => void>();
  #turn = 0;

  constructor(private readonly appId: string) {}

  get size(): number {
    return this.#open.size;
  }

  accept(socket: WebSocket): void {
    socket.on('error', () => socket.terminate());
    if (this.#open.size >= MOST_CONNECTIONS) {
      socket.send(JSON.stringify({ type: 'disconnect', reason: 'too_many_websockets' }));
      socket.close();
      return;
    }
    this.#open.add(socket);
    const pings = setInterval(() => socket.ping(), PING_MS).unref();
    socket.on('close', () => {
      clearInterval(pings);
      this.#open.delete(socket);
    });
    socket.on('message', (data) => this.#waiting.get(JSON.parse(String(data)).envelope_id)?.());
    const hello = { type: 'hello', num_connections: this.size, connection_info: { app_id: this.appId } };
    if (this.greets) socket.send(JSON.stringify(hello));
    this.connections.add(this.connections.items.length + 1);
  }

  sendEvent(payload: object, messageId?: string, attempt = 0): void {
    const retry = { retry_attempt: attempt, retry_reason: attempt ? 'timeout' : '' };
    const acknowledged = (): void => {
      if (messageId && !this.acknowledged.items.includes(messageId)) this.acknowledged.add(messageId);
    };
    this.#send({ type: 'events_api', payload, ...retry }, acknowledged, () => {
      const wait = RETRY_MS[attempt];
      if (wait !== undefined) setTimeout(() => this.sendEvent(payload, messageId, attempt + 1), wait).unref();
    });
  }

  /** Sends an interaction, which Slack never retries. */
  sendInteraction(payload: object): void {
    this.#send({ type: 'interactive', payload });
  }

  /** Says why the connections end, and closes them. */
  dismiss(reason: 'warning' | 'refresh_requested' | 'link_disabled'): void {
    for (const socket of this.#open) {
      socket.send(JSON.stringify({ type: 'disconnect', reason }));
      if (reason !== 'warning') socket.close();
    }
    this.#open.clear();
  }

  break(): void {
    for (const socket of this.#open) socket.terminate();
    this.#open.clear();
  }

  /** Each envelope goes to one of the open connections, in turn. */
  #send(
    envelope: { type: string; payload: object; retry_attempt?: number },
    acknowledged?: () => void,
    late?: () => void,
  ): void {
    const socket = [...this.#open][this.#turn++ % this.size];
    if (!socket) {
      late?.();
      return;
    }
    const envelope_id = randomUUID();
    const settle = (inTime: boolean): void => {
      if (!this.#waiting.delete(envelope_id)) return;
      this.envelopes.add({ type: envelope.type, attempt: envelope.retry_attempt ?? 0, inTime });
      (inTime ? acknowledged : late)?.();
    };
    patientTimeout(ACKNOWLEDGE_MS).addEventListener('abort', () => settle(false));
    this.#waiting.set(envelope_id, () => settle(true));
    socket.send(JSON.stringify({ envelope_id, accepts_response_payload: false, ...envelope }));
  }
}
