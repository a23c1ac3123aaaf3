import { KithError, SECOND } from '@kith/contracts';
import type { InlineResult } from '@kith/engine';
import { ModelError, type ModelErrorCode } from '@kith/models';
import type { Reply } from './types.ts';

/** Converts a turn's events to messages and notices, with the delays that the caller should wait out. */
function sentIn({ events, since }: InlineResult): Pick<Reply, 'messages' | 'notices'> {
  const sent: Pick<Reply, 'messages' | 'notices'> = { messages: [], notices: [] };
  let previous = since;
  let typingSince = since;
  for (const event of events) {
    const at = Date.parse(event.timestamp);
    if (event.type === 'typing.started') typingSince = at;
    if (event.type !== 'message.sent') continue;
    const { text, kind } = event.data;
    if (!kind) {
      const [replyDelaySeconds, typingDelaySeconds] = [(typingSince - previous) / SECOND, (at - typingSince) / SECOND];
      const totalDelaySeconds = replyDelaySeconds + typingDelaySeconds;
      sent.messages.push({ text, replyDelaySeconds, typingDelaySeconds, totalDelaySeconds });
      previous = at;
    } else if (!sent.notices.some((notice) => notice.kind === kind)) sent.notices.push({ kind, text });
  }
  return sent;
}

/** Converts a turn's result to a reply. A failed turn throws, unless that would keep crisis resources from the user. */
export function toReply(result: InlineResult): Reply {
  const { events, memories, blocked } = result;
  const reply: Reply = {
    blocked: false,
    ...sentIn(result),
    usedMemories: memories,
    toolCallsExecuted: events.flatMap(({ type }) => (type === 'availability.changed' ? 'setAvailability' : [])),
  };
  if (blocked)
    return {
      ...reply,
      blocked: true,
      blockedReason: blocked.reason,
      ...(blocked.until && { blockedUntil: blocked.until }),
    };

  const ending = events.findLast(({ type }) => type === 'turn.failed' || type === 'turn.completed');
  if (ending?.type !== 'turn.failed') return reply;
  const { code, detail } = ending.data;
  if (reply.notices.some(({ kind }) => kind === 'crisis')) return { ...reply, blocked: true, blockedReason: code };
  throw code.startsWith('model_') ? new ModelError(code as ModelErrorCode, detail) : new KithError('internal', detail);
}
