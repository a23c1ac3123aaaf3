import {
  found,
  invalidRequest,
  KithError,
  type Lane,
  LIMITS,
  type NewStoryRun,
  type Result,
  type StoryRun,
  type Visibility,
} from '@kith/contracts';
import { unbegunBeats } from '@kith/core';
import * as store from '@kith/store';
import { digestOf, reusedClientId } from '../conversation/client-ids.ts';
import { deferSteps, type LockedConversation, withConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { REFUSALS, waiverOf, whyRefused } from '../openers/rules.ts';
import { stepSubjectOf } from './end.ts';
import { faultsOnStage, stageOf } from './fit.ts';
import { showRun } from './runs.ts';

type Options = Partial<Pick<store.RunRow, 'consent' | 'waiver' | 'clientId'>> & { lane?: Lane };

async function begin(locked: LockedConversation, story: store.StoryRow, options: Options): Promise<store.RunRow> {
  const { tx, conversation, now } = locked;
  const { storyId, version, key: versionKey, definition } = story;
  const { consent = null, waiver = null, clientId = null, lane = 'live' } = options;
  const conversationId = conversation.id;
  const [other] = await store.listRuns(tx, { conversationId, storyId, status: 'running' }, '~', 1);
  if (other) throw new KithError('story_running', `This story is running in this chat already, as ${other.id}.`);
  if (conversation.openRuns >= LIMITS.storyRuns)
    throw new KithError('too_many_runs', `Too many: the limit is ${LIMITS.storyRuns} running stories in one chat.`);
  const speaks = definition.beats.some(({ text, instruction }) => text ?? instruction);
  const refusal = speaks && (await whyRefused(locked, waiver));
  // A crisis only holds a run back.
  if (refusal && refusal !== 'crisis')
    throw new KithError('openers_refused', `The story needs a \`consent\` here. ${REFUSALS[refusal]}`);

  const run: store.RunRow = {
    ...{ id: newId('run', now), conversationId, storyId, versionKey, version, consent, waiver, clientId },
    ...{ status: 'running', failure: null, beats: unbegunBeats(definition.beats), createdAt: now, endedAt: null },
  };
  await store.saveRun(tx, run);
  conversation.openRuns += 1;
  deferSteps(locked, store.putStep(tx, { kind: 'story', subject: stepSubjectOf(run), dueAt: now, lane }));
  return run;
}

/**
 * Starts a story in the locked chat, and gives the run's id. It throws a `KithError`, before it has written anything, if
 * the story is gone, is running there already or may not speak. A story that does not fit the chat fails in its first step.
 */
export async function startRun(locked: LockedConversation, storyId: string, options: Options = {}): Promise<string> {
  return (await begin(locked, found(await store.findStory(locked.tx, storyId), 'story', storyId), options)).id;
}

async function requireChat(
  { db, clock }: Engine,
  visibility: Visibility,
  { conversationId = '', roomId }: NewStoryRun,
): Promise<store.Snapshot> {
  if (roomId !== undefined) {
    const room = await store.findVisibleRoom(db, visibility, { id: roomId });
    return found(room && (await store.loadSnapshot(db, room.key, clock.now())), 'room', roomId);
  }
  const chat = await store.loadSnapshot(db, conversationId, clock.now());
  const isVisible = chat && visibility.personaIds?.includes(chat.persona.id) !== false;
  return found(isVisible ? chat : null, 'conversation', conversationId);
}

/** Finds the run that a repeated request started. */
async function firstOf(
  sql: store.Sql,
  conversationId: string,
  storyId: string,
  { clientId, consent }: NewStoryRun,
): Promise<store.ListedRun | undefined> {
  const [first] = clientId === undefined ? [] : await store.listRuns(sql, { conversationId, clientId }, '~', 1);
  if (first && digestOf([first.storyId, first.consent]) !== digestOf([storyId, consent ?? null]))
    throw reusedClientId(clientId);
  return first;
}

export async function startStoryRun(
  engine: Engine,
  visibility: Visibility,
  storyId: string,
  request: NewStoryRun,
): Promise<Result<StoryRun>> {
  const { db } = engine;
  const { consent = null, clientId = null, roomId = null } = request;
  const chat = await requireChat(engine, visibility, request);
  const { id } = chat.conversation;
  const repeated = await firstOf(db, id, storyId, request);
  if (repeated) return { value: await showRun(db, repeated), due: [] };
  const story = found(await store.findStory(db, storyId), 'story', storyId);
  const faults = await faultsOnStage(await stageOf(db, chat), story.definition);
  if (faults.length > 0) throw invalidRequest(faults);
  return withConversation(engine, id, async (locked) => {
    const options = { consent, clientId, waiver: consent && waiverOf(locked) };
    const run = (await firstOf(locked.tx, id, storyId, request)) ?? (await begin(locked, story, options));
    return showRun(locked.tx, { ...run, roomId });
  });
}
