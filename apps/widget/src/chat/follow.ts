import type { KithClient, KithEvent } from '@kith/client';
import { hasCode } from '../problems.ts';
import type { Place } from './place.ts';

/** A stream that is back within this time, as after a token's expiry, is not worth a notice. */
const GRACE_MS = 2500;
export const RETRY_MS = 3000;

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

interface Listener {
  onOpen(): void;
  onEvent(event: KithEvent): void;
  /** Called when the stream has been down for long enough to tell the user. */
  onLost(): void;
  onError(error: unknown): void;
}

/** Keeps a stream of one chat's events open, until `signal` aborts. */
export async function follow(kith: KithClient, place: Place, signal: AbortSignal, listener: Listener): Promise<void> {
  let grace: ReturnType<typeof setTimeout> | undefined;
  const onConnection = (isOpen: boolean): void => {
    clearTimeout(grace);
    if (isOpen) listener.onOpen();
    else grace = setTimeout(() => signal.aborted || listener.onLost(), GRACE_MS);
  };
  onConnection(false);
  while (!signal.aborted) {
    try {
      for await (const event of kith.stream({ ...place.filter, signal, onConnection })) listener.onEvent(event);
    } catch (error) {
      // A new stream needs no cursor, since opening it has everything read again.
      if (hasCode(error, 'cursor_expired') || hasCode(error, 'invalid_cursor')) continue;
      listener.onError(error);
      await sleep(RETRY_MS);
    }
  }
}
