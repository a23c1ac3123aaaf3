import { type Instant, type KithEvent, SECOND } from '@kith/contracts';

export interface Bubble {
  text: string;
  /** From `datetime` or the bubble before, until typing starts. */
  replyDelaySeconds: number;
  typingDelaySeconds: number;
  totalDelaySeconds: number;
}

export interface Reply {
  /** The persona cannot answer now. Call again at `blockedUntil`. */
  blocked: boolean;
  blockedReason?: string;
  blockedUntil?: string;
  messages: Bubble[];
  usedMemories: string[];
  toolCallsExecuted: string[];
  /** Show these to the user, apart from the persona's own words. */
  notices: { kind: 'disclosure' | 'crisis'; text: string }[];
}

/** What a turn's events say, as delays for the caller to wait out. */
export function spokenIn(events: KithEvent[], since: Instant): Pick<Reply, 'messages' | 'notices'> {
  const spoken: Pick<Reply, 'messages' | 'notices'> = { messages: [], notices: [] };
  let previous = since;
  let typingSince = since;
  for (const event of events) {
    const at = Date.parse(event.timestamp);
    if (event.type === 'typing.started') typingSince = at;
    if (event.type !== 'message.sent') continue;
    const { text, kind } = event.data;
    if (kind) spoken.notices.push({ kind, text });
    else {
      const [replyDelaySeconds, typingDelaySeconds] = [(typingSince - previous) / SECOND, (at - typingSince) / SECOND];
      spoken.messages.push({
        text,
        replyDelaySeconds,
        typingDelaySeconds,
        totalDelaySeconds: replyDelaySeconds + typingDelaySeconds,
      });
      previous = at;
    }
  }
  return spoken;
}
