// A turn's steps belong to the trace of the work that began the turn, which is usually the request of its first message.
// The turn keeps that context, and those of its later messages, to which its steps link.
import type { Span, TraceContext } from '@kith/contracts';
import type { Transition, Turn } from '@kith/core';
import type { LockedConversation } from '../conversation/lock.ts';

/** A turn links to the requests of at most this many messages. */
const MOST_CONTEXTS = 32;

function adding(contexts: TraceContext[] = [], context: TraceContext): TraceContext[] {
  return contexts.includes(context) || contexts.length >= MOST_CONTEXTS ? contexts : [...contexts, context];
}

function keepContext(before: Turn | null, { open, arrival }: Transition, context: TraceContext): void {
  if (!open) return;
  const { progress } = open;
  // A turn that waited behind another gets a new `progress` as it opens, so the one ahead keeps its contexts till then.
  const waited = before?.progress.nextTurnId === open.id ? before.progress.nextTraceContexts : undefined;
  progress.traceContexts ??= waited ?? [context];
  if (arrival?.turn.id === open.id) progress.traceContexts = adding(progress.traceContexts, context);
  else if (arrival?.turn.id === progress.nextTurnId)
    progress.nextTraceContexts = adding(progress.nextTraceContexts, context);
}

/** Notes the current span on a transition's turn, and that turn on the span. Call it before `locked.turn` changes. */
export function joinTurnAndSpan(locked: LockedConversation, transition: Transition, span: Span): void {
  const { conversation, persona, room, turn: before } = locked;
  const { arrival, open } = transition;
  keepContext(before, transition, span.context);
  span.set({ 'kith.conversation.id': conversation.id });
  // A room's line may go to the turns of several personas, and none of those is the span's own.
  if (room && arrival) return;
  const turn = arrival?.turn ?? before ?? open;
  span.set({ 'kith.persona.id': persona.id, 'kith.turn.id': turn?.id });
  for (const context of turn?.progress.traceContexts ?? []) span.link(context);
}
