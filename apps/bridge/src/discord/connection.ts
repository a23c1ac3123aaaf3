// One connection to the gateway. The library speaks the protocol: hello, heartbeats, identify and resume.
import type { APIGatewayBotInfo, GatewayDispatchPayload } from '@discordjs/core';
import {
  CloseCodes,
  DefaultWebSocketManagerOptions,
  type SessionInfo,
  WebSocketShard,
  type WebSocketShardDestroyOptions,
  WebSocketShardDestroyRecovery,
  WebSocketShardEvents,
  WebSocketShardStatus,
} from '@discordjs/ws';

export interface Login {
  token: string;
  intents: number;
  gateway: APIGatewayBotInfo;
  shardId: number;
  /** The session to resume. Without one, the connection identifies. */
  session: SessionInfo | undefined;
}

export interface Listener {
  /** `session` is what resumes just after this dispatch. */
  dispatch(event: GatewayDispatchPayload, session: SessionInfo): void;
  /** Discord has answered a heartbeat of this time, so every earlier dispatch has come. */
  alive(at: number): void;
}

export interface Ending {
  code: number | undefined;
  /** Whether Discord said hello. */
  reached: boolean;
  /** Whether Discord said that the session is over. */
  sessionLost: boolean;
}

/**
 * A shard that ends with its socket. The library's own reconnects twice a second, gives up its session after a network
 * error, and cannot be stopped between two tries. This class uses a private field, so the library's version is pinned.
 */
class SingleUseShard extends WebSocketShard {
  onEnd: ((options: WebSocketShardDestroyOptions) => void) | undefined;

  override async destroy(options: WebSocketShardDestroyOptions = {}): Promise<void> {
    const { onEnd } = this;
    if (!onEnd) return;
    this.onEnd = undefined;
    // Dropping the socket keeps the session, which a close with 1000 would end, and does not wait for a dead peer.
    // biome-ignore lint/complexity/useLiteralKeys: The field is private, and the library has no other way to drop it.
    this['connection']?.on('error', () => {}).terminate();
    await super.destroy({ code: CloseCodes.Resuming });
    onEnd(options);
  }
}

/** Resolves when the connection has ended, which `signal` can bring about. */
export function runConnection(login: Login, listener: Listener, signal: AbortSignal): Promise<Ending> {
  const { token, intents, gateway, shardId } = login;
  let { session } = login;
  let reached = false;
  const options = {
    ...DefaultWebSocketManagerOptions,
    token,
    intents,
    gatewayInformation: gateway,
    shardCount: gateway.shards,
  };
  const shard = new SingleUseShard(
    {
      options,
      retrieveSessionInfo: () => session ?? null,
      updateSessionInfo(_, next) {
        session = next ?? session;
      },
      waitForIdentify: async () => {},
    },
    shardId,
  );
  shard.on(WebSocketShardEvents.Hello, () => {
    reached = true;
  });
  shard.on(WebSocketShardEvents.Dispatch, (event) => {
    if (session) listener.dispatch(event, { ...session, sequence: event.s });
  });
  shard.on(WebSocketShardEvents.HeartbeatComplete, ({ heartbeatAt }) => {
    if (shard.status === WebSocketShardStatus.Ready) listener.alive(heartbeatAt);
  });
  // Each error comes with a close code, and the ending has that.
  shard.on(WebSocketShardEvents.Error, () => {});

  return new Promise((resolve) => {
    // The shard opens its socket a moment after `connect`, and can be stopped only from then on.
    const stop = (): void => void setImmediate(() => shard.destroy());
    signal.addEventListener('abort', stop);
    shard.onEnd = ({ code, recover }) => {
      signal.removeEventListener('abort', stop);
      resolve({ code, reached, sessionLost: reached && recover === WebSocketShardDestroyRecovery.Reconnect });
    };
    shard.connect().catch(() => {});
    if (signal.aborted) stop();
  });
}
