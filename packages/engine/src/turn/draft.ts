import { replyTask, reviewTask, type Scene, spokenTexts } from '@kith/brain';
import type { DueStep } from '@kith/contracts';
import { modelRetryAt, type Turn, type TurnInput, toBubbles } from '@kith/core';
import { ModelError } from '@kith/models';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { type Asker, ask } from '../models/ask.ts';
import { loadScene } from './scene.ts';
import { commitStep, type Note, transition } from './transition.ts';

interface Decision {
  input: TurnInput;
  notes: Note[];
}

const failure = ({ code, message }: ModelError): Note => ({ name: 'model.failed', data: { code, detail: message } });

async function write(asker: Asker, scene: Scene, turn: Turn): Promise<Decision> {
  try {
    const { value, call } = await ask(asker, replyTask, scene);
    const texts = toBubbles(spokenTexts(value, scene.persona.displayName));
    return {
      input: { type: 'drafted', texts, tookMs: call.tookMs },
      notes: [{ name: 'turn.drafted', data: { ...call, bubbles: texts } }],
    };
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    const { clock, random } = asker.engine;
    const now = clock.now();
    const until = error.retryable
      ? modelRetryAt(turn.progress.modelFailingSince ?? now, now, error.retryAfterMs, random)
      : null;
    const input: TurnInput =
      until === null
        ? { type: 'fail', code: error.code, detail: error.message }
        : { type: 'defer', reason: 'model_unavailable', until, modelFailing: true };
    return { input, notes: [failure(error)] };
  }
}

/** A draft that cannot be judged is written again. */
async function review(asker: Asker, scene: Scene, turn: Turn): Promise<Decision> {
  try {
    const { value, call } = await ask(asker, reviewTask, {
      scene,
      draft: turn.progress.bubbles.map(({ text }) => text),
    });
    return {
      input: { type: 'reviewed', keep: value.keep },
      notes: [{ name: 'persona.conversation.rewrite.checked', data: { ...call, ...value } }],
    };
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return { input: { type: 'reviewed', keep: false }, notes: [failure(error)] };
  }
}

/** Makes the turn's one model call, with no lock held, and plans the bubbles. */
export async function draft(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const snapshot = await store.loadSnapshot(engine.db, step.subject, engine.clock.now());
  if (!snapshot?.turn || snapshot.revision !== step.revision) return [];
  const { turn, persona, conversation } = snapshot;
  if (turn.progress.stale || persona.paused || conversation.paused) {
    return commitStep(engine, step, (held) => transition(held, { type: 'skipped' }));
  }

  const scene = await loadScene(engine, snapshot, turn);
  if (!scene) return [];
  const asker: Asker = { engine, persona, conversation, signal };
  const { input, notes } = await (turn.progress.bubbles.length > 0 ? review : write)(asker, scene, turn);
  return commitStep(engine, step, (held) => transition(held, input, { notes }));
}
