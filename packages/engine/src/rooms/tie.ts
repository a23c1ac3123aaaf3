// The `speaker` step has a model choose among the personas that have an equal claim to a line for nobody. Its subject is
// the room's key, the line's `seq`, the reason and the personas' keys in the order of the rule's draw, with dots between.
import { speakerTask } from '@kith/brain';
import { type DueStep, SECOND } from '@kith/contracts';
import { fillMacros, type Why } from '@kith/core';
import * as store from '@kith/store';
import { finishChatStep } from '../conversation/finish-step.ts';
import { deferSteps } from '../conversation/lock.ts';
import { seatsOf } from '../conversation/seats.ts';
import { addToTrace } from '../conversation/trace.ts';
import type { Engine } from '../engine.ts';
import { ask } from '../models/ask.ts';
import { isOn } from '../models/call.ts';
import { reasonOf, within } from '../models/deadline.ts';
import type { Failure } from '../step.ts';
import { cuePersonas } from '../transition/apply.ts';
import { isPaused } from '../transition/decide.ts';
import type { LockedRoom } from './lock.ts';

/** A person is waiting and the rule's draw will do, so the model gets this long and no second try. */
const PATIENCE = 5 * SECOND;
const LINES_SHOWN = 8;
const ABOUT_CHARACTERS = 1000;

interface Tie {
  roomKey: string;
  seq: number;
  why: Why;
  personaKeys: string[];
}

function tieOf(subject: string): Tie {
  const [roomKey = '', seq, why, ...personaKeys] = subject.split('.');
  return { roomKey, seq: Number(seq), why: why as Why, personaKeys };
}

export function orderTieBreak(locked: LockedRoom, { seq, why, personaKeys }: Omit<Tie, 'roomKey'>): void {
  const subject = [locked.room.key, seq, why, ...personaKeys].join('.');
  deferSteps(locked, store.ensureStep(locked.tx, { kind: 'speaker', subject, dueAt: locked.now, lane: 'live' }));
}

/** Tells whether a model is choosing who answers one of these lines. That persona will get the writer's later lines too. */
export async function isBeingChosenFor({ tx, room }: LockedRoom, lines: { seq: number }[]): Promise<boolean> {
  const pending = lines.length > 0 ? await store.pendingTies(tx, room.key) : [];
  return pending.some((subject) => lines.some(({ seq }) => seq === tieOf(subject).seq));
}

/** What the model chose, or why the draw stands. The trace has no prompt, since that holds other people's lines. */
interface Outcome {
  chosenKey?: string;
  traced: Record<string, unknown>;
}

async function askModel(engine: Engine, tie: Tie, signal: AbortSignal | undefined): Promise<Outcome> {
  const { db, clock } = engine;
  const [snapshot, lines, ...found] = await Promise.all([
    store.loadSnapshot(db, tie.roomKey, clock.now()),
    store.spokenThrough(db, tie.roomKey, tie.seq, LINES_SHOWN),
    ...tie.personaKeys.map((key) => store.findPersonaByKey(db, key)),
  ]);
  const personas = found.flatMap((persona) =>
    persona && snapshot?.room?.personaKeys.includes(persona.key) ? persona : [],
  );
  if (!snapshot || personas.length < 2 || lines.at(-1)?.seq !== tie.seq) return { traced: { skipped: 'changed' } };
  const { persona, conversation } = snapshot;
  if (!isOn({ engine, persona }, 'speaker')) return { traced: { skipped: 'changed' } };
  if (isPaused(snapshot)) return { traced: { skipped: 'paused' } };

  const input = {
    lines: lines.map(({ author, speakerName: name, text }) => ({
      from: author === 'user' ? ('user' as const) : ('persona' as const),
      name,
      text,
    })),
    candidates: personas.map(({ displayName: name, biography, seed }) => ({
      name,
      about: fillMacros(biography ?? seed, { char: name, user: 'the user' }, ABOUT_CHARACTERS),
    })),
  };
  try {
    const { value, call } = await within(PATIENCE, signal, (inTime) =>
      ask({ engine, persona, conversation, live: true, signal: inTime }, speakerTask, input),
    );
    const { model, tookMs, usage } = call;
    const chosen = personas[value.speaker - 1];
    if (chosen) return { chosenKey: chosen.key, traced: { model, tookMs, usage } };
    return { traced: { model, tookMs, usage, skipped: 'failed', code: 'model_invalid_output' } };
  } catch (error) {
    const { why, code } = reasonOf(error);
    return { traced: { skipped: why, code } };
  }
}

/** Finishes the step, and gives the line to the chosen persona, or else to the first of the draw that is still in the room. */
function commit(engine: Engine, step: DueStep, { chosenKey, traced }: Outcome): Promise<DueStep[]> {
  const { roomKey, seq, why, personaKeys } = tieOf(step.subject);
  return finishChatStep(engine, step, async (locked) => {
    const { tx, room } = locked as LockedRoom;
    const among = personaKeys.flatMap((key) => room.cast.find((member) => member.key === key) ?? []);
    const speaker = among.find(({ key }) => key === chosenKey) ?? among[0];
    if (!speaker) return;
    const lines = await store.unclaimedLines(tx, roomKey, seq);
    for (const line of lines) {
      const chosen = { personaId: speaker.id, why: line.seq === seq ? why : ('burst' as const) };
      await cuePersonas(locked, [chosen], line, { userId: line.userId, hop: 0, urgent: false });
    }
    const [seat] = lines.length > 0 ? await seatsOf(locked, [speaker.key]) : [];
    const data = { among: among.map(({ id }) => id), by: speaker.key === chosenKey ? 'model' : 'draw', ...traced };
    if (seat?.turn) addToTrace(seat, seat.turn.id, { name: 'speaker.chosen', data });
  });
}

export async function breakTie(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  return commit(engine, step, await askModel(engine, tieOf(step.subject), signal));
}

/** Gives up a `speaker` step, and lets the rule's draw stand. */
export function keepDraw(engine: Engine, step: DueStep, { code }: Failure): Promise<DueStep[]> {
  return commit(engine, step, { traced: { skipped: 'failed', code } });
}
