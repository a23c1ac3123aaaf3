import { clipped, owedLines, type Reply, reviewTask, type Scene } from '@kith/brain';
import { type DueStep, HOUR, MINUTE } from '@kith/contracts';
import { type Leave, modelRetryAt, type Telling, type Turn, type TurnInput } from '@kith/core';
import { ModelError } from '@kith/models';
import type * as store from '@kith/store';
import { act, examine, type Request } from '../actions/request.ts';
import { emit, type Held, holdForTurn } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';
import type { Rememberer } from '../memory/reach.ts';
import { planSleep } from '../memory/sleep.ts';
import { type Asker, ask } from '../models/ask.ts';
import { OverBudget } from '../models/budget.ts';
import { isOn } from '../models/call.ts';
import { raiseCrisis } from '../safety/crisis.ts';
import { type LoadedScene, loadSources, type Sources, sceneOf } from './scene.ts';
import { sendDue } from './send.ts';
import { addToTrace, commitStep, isPaused, transition } from './transition.ts';
import { type Findings, writeReply } from './write.ts';

const LONGEST_LEAVE = 12 * HOUR;

function leaveOf(answer: Reply | undefined): Leave | null {
  const said = answer?.availability;
  if (!said || said.minutes <= 0) return null;
  return {
    mode: said.mode,
    reason: clipped(said.reason.trim(), 200) || null,
    ms: Math.min(LONGEST_LEAVE, Math.ceil(said.minutes) * MINUTE),
  };
}

/** What a model call leads to: a transition, or an action first. */
type Next = TurnInput | { type: 'act'; request: Request };

const tellingsOf = ({ owed }: Scene): Telling[] => owed.flatMap(({ id, owes }) => (owes ? { id, owes } : []));

async function write(asker: Asker & Rememberer, scene: LoadedScene, turn: Turn, findings: Findings): Promise<Next> {
  const { clock } = asker.engine;
  const started = clock.now();
  const written = await writeReply(asker, scene, findings);
  if ('wish' in written) {
    if (findings.crisis && !turn.progress.urgent) return { type: 'alarm' };
    return { type: 'act', request: await examine(asker, written.wish, scene.actions) };
  }
  const { texts, answer } = written;
  return {
    type: 'drafted',
    texts,
    tookMs: clock.now() - started,
    urgent: findings.crisis,
    leave: leaveOf(answer),
    tells: tellingsOf(scene),
  };
}

async function review(asker: Asker, scene: Scene, turn: Turn, { notes }: Findings): Promise<Next> {
  const { value, call } = await ask(asker, reviewTask, { scene, draft: turn.progress.bubbles.map(({ text }) => text) });
  notes.push({ name: 'persona.conversation.rewrite.checked', data: { ...call, ...value } });
  return { type: 'reviewed', keep: value.keep };
}

/** The user never sees an error. The turn waits where that can help, and a draft that cannot be judged is written again. */
function afterFailure(asker: Asker, scene: Scene, turn: Turn, error: unknown, { notes }: Findings): TurnInput {
  const { clock, random } = asker.engine;
  if (error instanceof OverBudget) return { type: 'withhold', until: error.until, recheckAt: error.recheckAt };
  if (!(error instanceof ModelError)) throw error;
  const { code, message: detail, retryable, retryAfterMs } = error;
  notes.push({ name: 'model.failed', data: { code, detail } });
  if (turn.progress.bubbles.length > 0) return { type: 'reviewed', keep: false };
  // A reminder is better plain than late.
  if (scene.opening?.owed && scene.owed.length > 0 && scene.pending.length === 0)
    return { type: 'drafted', texts: owedLines(scene, isOn(asker, 'safety')), tookMs: 0, tells: tellingsOf(scene) };
  const until = retryable
    ? modelRetryAt(turn.progress.modelFailingSince ?? clock.now(), clock.now(), retryAfterMs, random)
    : null;
  return until === null ? { type: 'fail', code, detail } : { type: 'defer', reason: 'model_unavailable', until };
}

/** A crisis is answered even if the turn has moved on, and only once for the same messages. */
async function flag(held: Held, turn: Turn, pending: store.Unsettled[], { crisis, heldBack }: Findings): Promise<void> {
  const [oldest, newest] = [pending[0], pending.at(-1)];
  if (crisis && oldest && newest && held.conversation.flaggedSeq < oldest.seq)
    await raiseCrisis(held, turn, newest, 'reply');
  for (const detail of heldBack)
    emit(held, turn, 'safety.flagged', { category: 'draft_held', source: 'safety_model', messageId: null, detail });
}

const isHeldUp = (snapshot: store.Snapshot): boolean => snapshot.turn?.progress.stale === true || isPaused(snapshot);

/** An action is not taken on messages that newer ones may have overtaken. */
function carryOn(
  held: Held,
  next: Next,
  { latest: history }: Sources,
  { pending }: LoadedScene,
  findings: Findings,
): Promise<void> {
  const { turn } = held;
  if (next.type !== 'act') return transition(held, next, findings);
  if (!turn || isHeldUp(held)) return transition(held, { type: 'skipped' }, findings);
  for (const note of findings.notes) addToTrace(held, turn.id, note);
  return act(held, next.request, { turn, history, pending });
}

/**
 * Makes the turn's model call, with no lock held, and plans the bubbles or stores an action's call. Bubbles that are due
 * already go out in the same commit. `alone` is for the library, which has no actions and sends bubbles itself.
 */
export async function draft(
  engine: Engine,
  step: DueStep,
  signal: AbortSignal | undefined,
  alone = false,
): Promise<DueStep[]> {
  const sources = await loadSources(engine, step);
  if (!sources?.snapshot.turn || sources.snapshot.revision !== step.revision) return [];
  const { turn, persona, conversation, user } = sources.snapshot;
  if (isHeldUp(sources.snapshot)) return commitStep(engine, step, (held) => transition(held, { type: 'skipped' }));

  const scene = sceneOf(engine, alone ? { ...sources, actions: [], calls: [] } : sources, turn);
  const asker = { engine, persona, conversation, user, live: step.lane === 'live', signal };
  const findings: Findings = { notes: [], crisis: false, stopOpeners: false, heldBack: [] };
  const decide = turn.progress.bubbles.length > 0 ? review : write;
  const next = await decide(asker, scene, turn, findings).catch((error: unknown) =>
    afterFailure(asker, scene, turn, error, findings),
  );

  const result = await holdForTurn(engine, step, async (held) => {
    await flag(held, turn, scene.pending, findings);
    if (scene.needsSummary || findings.skimmed) planSleep(held, held.now);
    if (findings.stopOpeners) held.conversation.openers = false;
    if (held.revision !== step.revision) return;
    await carryOn(held, next, sources, scene, findings);
    if (!alone) await sendDue(held);
  });
  return result?.due ?? [];
}
