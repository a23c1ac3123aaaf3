import {
  type Caller,
  KithError,
  MINUTE,
  millisecondsIn,
  NewMessage,
  NewRoomMessage,
  parseRequest,
  type StoryRun,
} from '@kith/contracts';
import { addDays, instantAt, localTime, minutesOf, readStory } from '@kith/core';
import * as engine from '@kith/engine';
import { loadSettings } from '@kith/runtime/process';
import { z } from 'zod';
import { fromFile } from '../files.ts';
import { openSandbox } from '../sandbox.ts';
import { oneLine } from '../terminal.ts';
import { eventsAfter, Options } from './simulate.ts';
import { storyDiary } from './story-diary.ts';
import { loadStoryScript, type Move } from './story-script.ts';
import { readCast, type Stage, setStage } from './story-stage.ts';

const STORY = 'story';
const OPERATOR: Caller = { keyId: 'script', role: 'admin', visibility: {} };

async function readRun(kith: engine.Engine): Promise<StoryRun | undefined> {
  const [run] = (await engine.listStoryRuns(kith, { limit: 1 })).data;
  return run && engine.getStoryRun(kith, {}, STORY, run.id);
}

async function decide(kith: engine.Engine, beatId: string, { approve }: { approve: boolean }): Promise<unknown> {
  const beat = (await readRun(kith))?.beats.find(({ id }) => id === beatId);
  if (beat?.callId && beat.waitingFor?.reason === 'approval')
    return engine.decideCall(kith, OPERATOR, beat.callId, { approve });
  const why = beat ? `It is ${beat.status}.` : 'No such beat has begun.';
  throw new KithError('invalid_request', `The beat ${JSON.stringify(beatId)} waits for no approval. ${why}`);
}

async function make(kith: engine.Engine, { chat, names }: Stage, move: Move): Promise<unknown> {
  const { start, say: text, userId, set: state, approve, deny } = move;
  const beatId = approve ?? deny;
  if (start) return engine.startStoryRun(kith, {}, STORY, chat);
  if (beatId) return decide(kith, beatId, { approve: approve !== undefined });
  if (state)
    return 'roomId' in chat
      ? engine.changeRoom(kith, chat.roomId, { state }, {})
      : engine.changeConversation(kith, chat.conversationId, { state });
  if (!text) return undefined;
  const [personaId] = names.keys();
  return 'roomId' in chat
    ? engine.postRoomMessage(kith, chat.roomId, NewRoomMessage.parse({ userId, text }))
    : engine.acceptMessage(kith, NewMessage.parse({ personaId, userId, text }));
}

/** Makes the script's moves, and then lets time pass until the run or the last day ends. */
async function play(kith: engine.JumpingEngine, stage: Stage, moves: Move[], end: number): Promise<void> {
  const pass = (ms: number): Promise<void> => engine.runUntil(kith, stage.steps, Math.min(end, kith.clock.now() + ms));
  await pass(0);
  if (!moves.some(({ start }) => start)) await engine.startStoryRun(kith, {}, STORY, stage.chat);
  for (const [at, move] of moves.entries()) {
    await pass(millisecondsIn(move.wait ?? '1m'));
    try {
      if (kith.clock.now() >= end) throw new KithError('invalid_request', 'It comes after the last day. Raise --days.');
      await make(kith, stage, move);
    } catch (error) {
      throw error instanceof KithError ? new KithError(error.code, oneLine(`moves.${at}: ${error.message}`)) : error;
    }
  }
  do await pass(60 * MINUTE);
  while (kith.clock.now() < end && (await readRun(kith))?.status === 'running');
}

/** Plays a story with the real steps and the configured models, in a database that is never written to disk. */
export async function simulateStory(castPath: string, given: unknown): Promise<void> {
  const { days, start, pace, openers, ...paths } = parseRequest(Options.extend({ story: z.string() }), given);
  const settings = loadSettings({ models: true });
  const story = fromFile(paths.story, readStory);
  const script = loadStoryScript(paths.script);
  const cast = readCast(castPath, { pace, openers });
  const zone = cast.members[0].file.timezone;
  const first = start ?? localTime(Date.now(), zone).date;

  const kith = await openSandbox(settings, instantAt(first, minutesOf(script.time), zone));
  try {
    const stage = await setStage(kith, cast, story.beats, script);
    await engine.putStory(kith, STORY, story);
    const names = [...stage.names.values()].join(', ');
    console.log(oneLine(`${story.title ?? paths.story}, with ${names}, in ${zone}, at the ${pace} pace`), '\n');
    // The diary is printed after a move that fails too, since it shows why.
    await play(kith, stage, script.moves, instantAt(addDays(first, days), 0, zone)).finally(async () => {
      const run = await readRun(kith);
      if (run) console.log(storyDiary(run, await eventsAfter(kith, {}), stage.names, zone).join('\n'));
    });
    const failure = (await readRun(kith))?.failure;
    if (failure) throw new KithError('unavailable', oneLine(`The story failed (${failure.code}): ${failure.detail}`));
  } finally {
    await kith.db.close();
  }
}
