import type { KithEvent } from '@kith/contracts';
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { hasCode } from '../api/errors.ts';
import { kith } from '../api/gateway.ts';
import type { Place } from '../shell/address.ts';

/**
 * Reads the page again whenever something happens in a conversation or a room, and gives whether the connection is lost. An
 * event only says when to read, so a missed one costs nothing but time.
 */
export function useLive({ conversationId, roomId }: Place): { isLost: boolean; recordingTurns: string[] } {
  const [recordingTurns, setRecordingTurns] = useState<string[]>([]);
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

    // Only the event says that the next bubble is a voice note. Without it, the chat shows plain typing.
    function noteRecording({ type, data }: KithEvent): void {
      if (type !== 'typing.started' && type !== 'room.typing.started') return;
      const turnId = String(Object(data).turnId);
      setRecordingTurns((all) => [...all.filter((id) => id !== turnId), ...(data.recording ? [turnId] : [])]);
    }

    async function follow(): Promise<void> {
      try {
        for await (const event of kith().stream({ conversationId, roomId, signal: leaving.signal, onConnection })) {
          noteRecording(event);
          void refresh();
        }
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

  return { isLost, recordingTurns };
}
