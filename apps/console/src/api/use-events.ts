import { KithApiError } from '@kith/client';
import type { KithEvent } from '@kith/contracts';
import { useEffect, useEffectEvent, useState } from 'react';
import { kith, report } from './gateway.ts';

export interface Connection {
  state: 'connecting' | 'open' | 'lost';
  /** Set once the gateway has refused the stream. */
  error?: string;
}

interface Listener {
  onEvent(event: KithEvent): void;
  /**
   * Called when a stream starts afresh, so that the listener can load what came before. It is not called when a stream
   * resumes after a lost connection.
   */
  onStart?(): void;
}

export function useEvents(filter: { conversationId?: string; personaId?: string }, listener: Listener): Connection {
  const { conversationId, personaId } = filter;
  const [connection, setConnection] = useState<Connection>({ state: 'connecting' });
  const onEvent = useEffectEvent((event: KithEvent) => listener.onEvent(event));
  const onStart = useEffectEvent(() => listener.onStart?.());

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    async function follow(): Promise<void> {
      let started = false;
      function onConnection(open: boolean): void {
        setConnection({ state: open ? 'open' : 'lost' });
        if (open && !started) onStart();
        started ||= open;
      }
      try {
        for await (const event of kith().stream({ conversationId, personaId, signal, onConnection })) onEvent(event);
      } catch (error) {
        if (signal.aborted) return;
        if (error instanceof KithApiError && error.status === 410) return follow();
        setConnection({ state: 'lost', error: report(error) });
      }
    }
    void follow();
    return () => leaving.abort();
  }, [conversationId, personaId]);

  return connection;
}
