import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { hasCode } from '../api/errors.ts';
import { kith } from '../api/gateway.ts';
import type { Place } from '../shell/address.ts';

/**
 * Reads the page again whenever something happens in a conversation or a room, and gives whether the connection is lost. An
 * event only says when to read, so a missed one costs nothing but time.
 */
export function useLive({ conversationId, roomId }: Place): { isLost: boolean } {
  const cache = useQueryClient();
  const [isLost, setLost] = useState(false);

  useEffect(() => {
    const leaving = new AbortController();
    let [isReading, isBehind] = [false, false];

    // Events that come during a read lead to one more read, not to one each.
    async function refresh(): Promise<void> {
      isBehind = true;
      if (isReading) return;
      for (isReading = true; isBehind && !leaving.signal.aborted; ) {
        isBehind = false;
        await cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== '/v1/fleet' });
      }
      isReading = false;
    }

    function onConnection(isOpen: boolean): void {
      setLost(!isOpen);
      if (isOpen) void refresh();
    }

    async function follow(): Promise<void> {
      try {
        for await (const _ of kith().stream({ conversationId, roomId, signal: leaving.signal, onConnection }))
          void refresh();
      } catch (error) {
        if (leaving.signal.aborted) return;
        if (hasCode(error, 'cursor_expired')) return follow();
        // The stream was refused. Reading the page again shows why.
        setLost(false);
        await refresh();
      }
    }
    void follow();
    return () => leaving.abort();
  }, [cache, conversationId, roomId]);

  return { isLost };
}
