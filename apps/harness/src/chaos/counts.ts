import type { Evidence } from './evidence.ts';
import { bubblesOf, dataOf, firingsOf, firstArrivals } from './rules/events.ts';

const count = <T>(items: T[], matches: (item: T) => unknown): number => items.filter(matches).length;

function triggerCounts(evidence: Evidence): Record<string, number> {
  const [{ booked }, firings] = [evidence, firingsOf(evidence)];
  const counts: Record<string, number> = {};
  for (const target of ['chat', 'room', 'persona'])
    for (const kind of ['once', 'repeating'])
      counts[`firings of a ${kind === 'once' ? 'one-off' : kind} trigger on a ${target}`] = count(firings, (firing) =>
        booked.some((each) => each.id === firing.triggerId && each.target === target && each.kind === kind),
      );
  return {
    ...counts,
    'firings that said a text': count(firings, ({ id }) => id.startsWith('msg_')),
    'firings that began a turn': count(firings, ({ id }) => id.startsWith('turn_')),
    'firings that were the second in their chat':
      firings.length - new Set(firings.map(({ triggerId, chatId }) => triggerId + chatId)).size,
  };
}

/** Counts each kind of traffic that a run must have, so that no rule passes for want of anything to check. */
export function countsIn(evidence: Evidence): Record<string, number> {
  const { accepted, regenerated, prompts, log, delivered, batched, calls, decided } = evidence;
  const perceived = dataOf(log, 'message.perceived').flatMap(({ attachments }) => attachments);
  const bubbles = bubblesOf(log);
  const sent = bubbles.flatMap(({ attachments = [] }) => attachments);
  const turns = dataOf(log, 'turn.completed');
  const lines = new Set(bubbles.map(({ messageId }) => messageId));
  return {
    messages: accepted.length,
    'messages in rooms': count(accepted, ({ addressedTo }) => addressedTo),
    'lines for several personas': count(accepted, ({ addressedTo = [] }) => addressedTo.length > 1),
    'relays between personas': count(turns, ({ messageIds }) => messageIds.some((id) => lines.has(id))),
    edits: count(accepted, ({ editedTo }) => editedTo),
    deletions: count(accepted, ({ isDeleted }) => isDeleted),
    regenerations: regenerated.length,
    sleeps: dataOf(log, 'memory.consolidated').length,
    prompts: prompts.length,
    bubbles: bubbles.length,
    'interrupted replies': count(turns, ({ outcome }) => outcome === 'interrupted'),
    'recordings heard': count(perceived, ({ type, description }) => type === 'audio' && description),
    'photos seen': count(perceived, ({ type, description }) => type === 'image' && description),
    'voice notes sent': count(sent, ({ type }) => type === 'audio'),
    'pictures sent': count(sent, ({ type }) => type === 'image'),
    'calls that succeeded': count(calls, ({ status }) => status === 'succeeded'),
    'calls in rooms': count(calls, ({ roomId }) => roomId),
    'calls decided in the chat': count(calls, ({ decidedBy }) => decidedBy === 'user'),
    'calls decided by the route': count(decided, ({ won }) => won),
    'calls denied': count(calls, ({ status }) => status === 'denied'),
    'calls that expired': count(calls, ({ status }) => status === 'expired'),
    ...triggerCounts(evidence),
    events: log.length,
    'events delivered again': delivered.length - firstArrivals(delivered).length,
    'events in a batch of several': count(batched, ({ of }) => of > 1),
  };
}
