/** Tells this tab from the site's others. */
const THIS_TAB = Math.random();

export interface Tabs {
  /** Whether this tab may hold a stream open: it is visible, or no other tab has been shown since it was. */
  mayStream(): boolean;
  /** Tells the other tabs that this chat was marked read. */
  tellRead(): void;
}

interface Listener {
  /** Called when the answer of `mayStream` may have changed. */
  onChange(): void;
  /** Called when this chat was marked read somewhere else. */
  onRead(): void;
}

/**
 * Keeps in touch with the site's other tabs. They share six HTTP/1.1 connections to Kith, so with a stream in each, six
 * tabs would leave none for a request.
 */
export function joinTabs(chatKey: string, signal: AbortSignal, { onChange, onRead }: Listener): Tabs {
  const channel = new BroadcastChannel('kith-chat');
  let isLatest = false;

  function noteVisibility(): void {
    if (document.hidden) return;
    isLatest = true;
    channel.postMessage({ shown: THIS_TAB });
  }

  channel.onmessage = ({ data: { shown = THIS_TAB, read } }) => {
    if (read === chatKey) onRead();
    if (shown === THIS_TAB) return;
    isLatest = false;
    onChange();
  };
  document.addEventListener('visibilitychange', () => [noteVisibility(), onChange()], { signal });
  signal.addEventListener('abort', () => channel.close());
  noteVisibility();
  return {
    mayStream: () => isLatest || !document.hidden,
    tellRead: () => void (signal.aborted || channel.postMessage({ read: chatKey })),
  };
}
