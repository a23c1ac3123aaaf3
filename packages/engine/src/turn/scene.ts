import { type Scene, tokensBeforeHistory } from '@kith/brain';
import type { DueStep } from '@kith/contracts';
import { addDays, agendaOn, localTime, presenceAt, type Turn } from '@kith/core';
import * as store from '@kith/store';
import type { Offer } from '../actions/definitions.ts';
import { offersIn } from '../actions/offers.ts';
import { audienceOf, userNameOf } from '../conversation/audience.ts';
import type { Engine } from '../engine.ts';
import { promptCharacters } from '../models/ask.ts';
import { characterOf, fillerFor, voiceOf } from '../persona/character.ts';
import { historyToShow, MAX_HISTORY, recentReplies, withoutUnsettled } from './history.ts';
import { loadReactions, withoutRefusedQuotes } from './references.ts';
import { contextOf, roomSceneOf, usersAtRisk } from './room-scene.ts';
import type { WritingScene } from './write.ts';

export interface LoadedScene extends WritingScene {
  pending: store.Unsettled[];
  history: store.HistoryLine[];
  actions: Offer[];
  /** Messages have left the prompt that no summary covers yet. */
  needsSummary: boolean;
}

/** All that a draft reads. */
export interface Sources extends store.DraftNotes {
  snapshot: store.Snapshot;
  latest: store.HistoryLine[];
  unsettled: store.Unsettled[];
  /** As many lines were read as may be, so there may be older ones. In a room, `latest` lacks the unsettled among them. */
  isFull?: boolean;
  /** The ids of a room's users who may be at risk. */
  atRisk?: string[];
  reactions?: Scene['reactions'];
  /** The reply goes to a caller that takes no files and no reactions. */
  textOnly?: boolean;
}

/** Reads a draft's sources in one round trip, with no lock. Gives undefined if the conversation is gone. */
export async function loadSources(
  engine: Engine,
  { subject: id, lane }: Pick<DueStep, 'subject' | 'lane'>,
): Promise<Sources | undefined> {
  const { db, clock } = engine;
  const [snapshot, notes, latest, unsettled] = await db.together(
    (sql) => [
      store.loadSnapshot(sql, id, clock.now()),
      store.loadDraftNotes(sql, id, clock.now()),
      store.recentHistory(sql, store.transcriptOf(id), MAX_HISTORY),
      store.unsettledMessages(sql, id, promptCharacters(engine)),
    ],
    { sharedAs: `sources ${lane}` },
  );
  if (!snapshot || !notes) return undefined;
  const { refusedSeq } = snapshot.participants.persona;
  const shown = refusedSeq > 0 ? latest.filter(({ seq }) => seq > refusedSeq) : latest;
  const [isFull, atRisk] = [shown.length >= MAX_HISTORY, await usersAtRisk(db, snapshot, unsettled)];
  return {
    snapshot,
    ...notes,
    latest: withoutRefusedQuotes(withoutUnsettled(shown, unsettled), refusedSeq),
    unsettled: withoutRefusedQuotes(unsettled, refusedSeq),
    isFull,
    atRisk,
    reactions: await loadReactions(db, snapshot, shown, notes.reactedSeq),
  };
}

/** Builds what a reply's prompt shows from a draft's sources. */
export function sceneOf(
  engine: Engine,
  {
    snapshot,
    profile,
    recalled,
    latest,
    unsettled,
    actions,
    calls: newestFirst,
    firstMessageAt,
    isFull,
    atRisk,
    reactions,
    textOnly,
    usersCalendar,
  }: Sources,
  turn: Turn,
  state: Scene['state'],
): LoadedScene {
  const { conversation, participants, persona, life, user } = snapshot;
  const now = engine.clock.now();
  const today = localTime(now, life.timezone).date;
  const pending = unsettled.filter(({ turnId, hidden }) => turnId === turn.id && !hidden);

  const calls = newestFirst.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const { acts, urgent, handedOff, redo } = turn.progress;
  const described = { ...persona, ...profile };
  const room = roomSceneOf(snapshot, { recalled, latest, pending, calls, atRisk, reactions });
  const userName = room ? (room.labels.of({ userId: user.id }) ?? null) : userNameOf(snapshot);
  const chat = { userName: userName ?? (room ? 'someone' : null), random: engine.random, pickKey: conversation.id };
  const fill = fillerFor(persona, chat);
  const scene = {
    persona: { ...characterOf(described, chat), ...voiceOf(described, chat) },
    room,
    user: {
      name: userName,
      minor: audienceOf(snapshot).hasMinor,
      timezone: user.timezone ?? persona.timezone,
      locale: user.locale ?? persona.locale,
      metAt: firstMessageAt ?? now,
    },
    state,
    actions: offersIn({ turn, personaId: snapshot.room && persona.id, calls, history: latest, pending }, actions),
    calls,
    acts,
    // In a crisis, reports wait for a later turn.
    toReport: urgent ? [] : calls.filter(({ unreported }) => unreported !== null),
    handedOff,
    crisis: urgent,
    now,
    presence: presenceAt(life, now),
    days: [-1, 0, 1].map((offset) => addDays(today, offset)).map((date) => ({ date, blocks: agendaOn(life, date) })),
    usersEvents: usersCalendar?.events,
    memories: recalled.map((memory) => (memory.own ? { ...memory, text: fill(memory.text) } : memory)),
    hasCollections: audienceOf(snapshot).spaces.collections.length > 0,
    summary: persona.memory === 'auto' ? conversation.summary : null,
    author: { personaVersion: persona.version, variant: participants.persona.variant ?? undefined },
    recentReplies: [...recentReplies(latest, pending, room), ...(redo?.texts.length ? [redo.texts] : [])],
    pending,
    reactions,
    mayReact: persona.media.reactions === true && !urgent && !textOnly,
    opening: turn.progress.opening,
    unsent: turn.progress.unsent,
    replaced: redo?.texts,
    context: [
      ...new Set(
        [conversation.context, ...pending.map((line) => contextOf(line, room)), redo?.instruction].flatMap(
          (text) => text || [],
        ),
      ),
    ],
  };
  const { shownFromSeq } = participants.persona;
  const before = { shownFromSeq, tokens: tokensBeforeHistory(scene), isFull: isFull ?? latest.length >= MAX_HISTORY };
  const { history, ...ofHistory } = historyToShow({ engine, persona, conversation }, latest, before, now);
  const shown = new Set(history.map(({ id }) => id));
  const memories = scene.memories.filter(({ id }) => !shown.has(id));
  const omitted = history.length < latest.length || Boolean(room && isFull);
  return { ...scene, memories, history, ...ofHistory, omitted };
}
