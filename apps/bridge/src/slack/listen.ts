// Keeps a Socket Mode connection open, and acknowledges each event once Kith has it.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { SocketModeClient } from '@slack/socket-mode';
import { PlatformError } from '../platform.ts';
import { Recent } from '../recent.ts';
import { isRefusal } from '../retries.ts';
import { NO_LOGGER, pause, TIMEOUT_MS, toPlatformError } from './api.ts';
import type { BlockActions } from './arrivals.ts';
import { Inflow, type Listener, type SlackEvent } from './inflow.ts';
import { RETRIES_MS } from './messages.ts';

/** Slack shows the one who pressed an error after 3 seconds, and never sends a press again. */
const PRESS_MS = 2000;
/** A connection that lasted this long resets the wait before the next. */
const STEADY_MS = 10_000;
const TICKS_TO_NOTICE = 8;
/** `app_mention` is not among them, since each one doubles a `message`. */
const EVENTS = ['message', 'reaction_added', 'reaction_removed'];

interface Envelope {
  type: string;
  body?: BlockActions & { event_id?: string; event?: SlackEvent };
  ack(): Promise<void>;
}

function receiver(inflow: Inflow, { fail, signal }: Listener): (envelope: Envelope) => void {
  // A retry joins its first delivery, so that an old edit or reaction cannot undo a newer one.
  const events = new Recent<Promise<void>>(RETRIES_MS);
  const handle = async ({ type, body }: Envelope): Promise<void> => {
    if (type === 'interactive' && body?.type === 'block_actions')
      return Promise.race([inflow.press(body).catch(fail), sleep(PRESS_MS, undefined, { signal })]);
    if (!body?.event_id || !body.event || !EVENTS.includes(body.event.type)) return;
    return events.get(body.event_id) ?? events.set(body.event_id, inflow.event(body.event));
  };
  // An acknowledgement fails if its connection has closed. Slack then sends the event again.
  return (envelope) => void handle(envelope).then(() => envelope.ack().catch(() => {}), fail);
}

/**
 * Keeps the time moving for a quiet bot, so that a restart does not read its last messages again. The library notices
 * a dead connection within 7 seconds. The delay is counted in ticks, so that a frozen process vouches for nothing.
 */
function tellProgress(inflow: Inflow, connectedAt: number): NodeJS.Timeout {
  const began = performance.now();
  const times: number[] = [];
  return setInterval(() => {
    times.push(connectedAt + Math.floor(performance.now() - began));
    if (times.length > TICKS_TO_NOTICE) inflow.wasOpenAt(times.shift() ?? 0);
  }, 1000);
}

/** Resolves once the connection has been open and has closed. */
async function connectOnce(listener: Listener, inflow: Inflow, receive: (envelope: Envelope) => void): Promise<void> {
  const { api, intake, signal } = listener;
  // The bot token is checked as well, since a connection needs only the app's.
  const { user_id = '' } = await api.onceUntil(signal)(({ auth }) => auth.test());
  const missed = await intake.missed();
  signal.throwIfAborted();
  // The library's own reconnects end in an unhandled rejection if Slack cannot be reached.
  const client = new SocketModeClient({
    appToken: api.settings.appToken,
    autoReconnectEnabled: false,
    logger: NO_LOGGER,
    clientOptions: api.clientOptions(signal),
  });
  const close = (): void => void client.disconnect();
  const noHello = setTimeout(close, TIMEOUT_MS);
  const closed = new Promise((resolve) => client.once('disconnected', resolve));
  client.on('slack_event', receive);
  client.on('ws_message', (data: unknown) => {
    if (/^\{[^{]*"reason":\s*"link_disabled"/.test(String(data)))
      api.log.error({}, "Slack ended the connection, since Socket Mode was turned off in the app's settings");
  });
  let ticks: NodeJS.Timeout | undefined;
  client.once('connected', () => {
    clearTimeout(noHello);
    inflow.connected(user_id, missed);
    ticks = tellProgress(inflow, api.time);
    intake.connected(true);
  });
  signal.addEventListener('abort', close);
  try {
    await client.start();
    await closed;
  } catch (thrown) {
    const error = toPlatformError(thrown);
    if (error.kind === 'later') throw error;
    throw new PlatformError('unusable', `The appToken opens no connection. ${error.message}`);
  } finally {
    signal.removeEventListener('abort', close);
    clearTimeout(noHello);
    clearInterval(ticks);
    intake.connected(false);
  }
}

export async function listen(given: Omit<Listener, 'fail'>): Promise<void> {
  const failed = new AbortController();
  const signal = AbortSignal.any([given.signal, failed.signal]);
  // Each channel and each press that waits listens to the signal.
  setMaxListeners(0, signal);
  const fail = (error: unknown): void => failed.abort(error);
  const listener = { ...given, signal, fail };
  const inflow = new Inflow(listener);
  const receive = receiver(inflow, listener);
  for (let failures = 0; !signal.aborted; failures++) {
    const began = performance.now();
    const error = await connectOnce(listener, inflow, receive).then(
      () => new PlatformError('later', 'The connection closed'),
      toPlatformError,
    );
    if (error.kind === 'unusable' || isRefusal(error)) fail(new PlatformError('unusable', error.message));
    if (signal.aborted) break;
    if (performance.now() - began > STEADY_MS) failures = 0;
    given.api.log[failures > 0 ? 'warn' : 'info']({ reason: error.message }, 'Connecting to Slack again');
    await pause(error, failures, signal).catch(() => {});
  }
  if (!given.signal.aborted) throw failed.signal.reason;
}
