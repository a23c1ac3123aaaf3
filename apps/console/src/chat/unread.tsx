import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { useMay } from '../api/caller.ts';
import { kith } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import type { Place } from '../shell/address.ts';
import { Badge } from '../ui/states.tsx';
import { figure } from '../ui/wording.ts';
import { CONSOLE_USER } from './use-outbox.ts';

export const UnreadBadge = ({ count }: { count: number }): ReactNode =>
  count > 0 && <Badge>{figure(count)} unread</Badge>;

/** Counts the lines of a room that the operator's own user has not read. All rows of a list share one request. */
export function useOwnUnread(roomId: string): number {
  const own = useRead('/v1/rooms', { query: { userId: CONSOLE_USER, limit: 100 } }).data?.data;
  return own?.find(({ id }) => id === roomId)?.unreadCount ?? 0;
}

function watchVisibility(onChange: () => void): () => void {
  document.addEventListener('visibilitychange', onChange);
  return () => document.removeEventListener('visibilitychange', onChange);
}

/** Marks the operator's own chat read up to a message, while the tab is in view. With no message, it marks nothing. */
export function useMarkRead({ conversationId, roomId }: Place, messageId: string | undefined): void {
  const isInView = useSyncExternalStore(watchVisibility, () => !document.hidden);
  const mayMark = useMay(roomId ? 'markRoomRead' : 'markConversationRead');
  useEffect(() => {
    if (!messageId || !isInView || !mayMark) return;
    const marking = roomId
      ? kith().request('post', '/v1/rooms/{id}/read', { id: roomId, body: { messageId, userId: CONSOLE_USER } })
      : kith().request('post', '/v1/conversations/{id}/read', { id: conversationId ?? '', body: { messageId } });
    // A mark that fails leaves the count in the lists, and the next visit marks again.
    marking.catch(() => {});
  }, [conversationId, roomId, messageId, isInView, mayMark]);
}
