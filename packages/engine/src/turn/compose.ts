// The model's part of a draft, which runs with no lock.
import { clipped, type Reply, reportLines, reviewTask, type Scene } from '@kith/brain';
import { type DueStep, HOUR, MINUTE } from '@kith/contracts';
import { type Leave, modelRetryAt, type Report, type Turn } from '@kith/core';
import { ModelError } from '@kith/models';
import type * as store from '@kith/store';
import { type CheckedRequest, checkRequest } from '../actions/request.ts';
import type { Present } from '../conversation/audience.ts';
import { planReplyChange, stateOf } from '../conversation/chat-state.ts';
import { droppedChange } from '../conversation/state/values.ts';
import type { Engine } from '../engine.ts';
import { mediaOffer } from '../media/offer.ts';
import { ask } from '../models/ask.ts';
import { OverBudget } from '../models/budget.ts';
import type { Asker } from '../models/call.ts';
import { isVetted } from '../safety/vet.ts';
import type { StepInput } from '../transition/apply.ts';
import { type LoadedScene, type Sources, sceneOf } from './scene.ts';
import { type Findings, writeReply } from './write.ts';

const LONGEST_LEAVE = 12 * HOUR;

/** What a model call leads to: an input to the turn, or an action first. */
export type Next = StepInput | { type: 'act'; request: CheckedRequest };

export interface Draft {
  /** The turn as it was before the model call. */
  turn: Turn;
  scene: LoadedScene;
  history: store.HistoryLine[];
  next: Next;
  findings: Findings;
}

/** Has the model write a reply, or review a stale one. A failure of the model is a result too. */
export async function composeDraft(
  engine: Engine,
  step: DueStep,
  sources: Sources,
  turn: Turn,
  signal?: AbortSignal,
): Promise<Draft> {
  const { persona, conversation, room, participants, user } = sources.snapshot;
  const asker = { engine, persona, conversation, room, participants, user, live: step.lane === 'live', signal };
  const scene = sceneOf(engine, sources, turn, await stateOf(persona, conversation.state));
  const findings: Findings = { notes: [], crisis: false, stopOpeners: false, vetoes: [] };
  const hasDraft = turn.progress.bubbles.length > 0;
  if (!hasDraft && !sources.textOnly)
    scene.sendable = await mediaOffer(engine, sources.snapshot, turn, scene, findings.notes);
  const writeOrReview = hasDraft ? review : write;
  const next = await writeOrReview(asker, scene, turn, findings).catch((error: unknown) =>
    afterFailure(asker, scene, turn, error, findings),
  );
  return { turn, scene, history: sources.latest, next, findings };
}

async function write(asker: Asker & Present, scene: LoadedScene, turn: Turn, findings: Findings): Promise<Next> {
  const { clock } = asker.engine;
  const started = clock.now();
  const written = await writeReply(asker, scene, findings);
  if ('action' in written) {
    if (findings.crisis && !turn.progress.urgent) return { type: 'alarm' };
    return { type: 'act', request: await checkRequest(asker, written.action, scene.actions) };
  }
  const { texts, answer, media = {} } = written;
  const { change = null, fault } = await planReplyChange(scene.state, asker.conversation.state, answer);
  if (fault) findings.notes.push(droppedChange(fault));
  return {
    type: 'drafted',
    texts,
    media,
    tookMs: clock.now() - started,
    urgent: findings.crisis,
    leave: leaveOf(answer),
    stateChange: change,
    // Reports in fixed words are no variant's work.
    variant: answer?.reply.length || media.picture ? asker.participants.persona.variant : null,
    reports: reportsOf(scene),
    reaction: written.reaction,
  };
}

async function review(asker: Asker, scene: Scene, turn: Turn, { notes }: Findings): Promise<Next> {
  if (turn.progress.awaitsFloor) return { type: 'reviewed', keep: true };
  const { value, call } = await ask(asker, reviewTask, { scene, draft: turn.progress.bubbles.map(({ text }) => text) });
  notes.push({ name: 'persona.conversation.rewrite.checked', data: { ...call, ...value } });
  return { type: 'reviewed', keep: value.keep };
}

/**
 * Decides what a turn does after a model's failure, which the user never sees. The turn waits if that can help, and a
 * draft that cannot be reviewed is written again.
 */
function afterFailure(asker: Asker, scene: Scene, turn: Turn, error: unknown, { notes }: Findings): StepInput {
  const { clock, random } = asker.engine;
  // In a room another user may have budget left, which the `recall` step finds out.
  if (error instanceof OverBudget && asker.room) return { type: 'reviewed', keep: false };
  if (error instanceof OverBudget) return { type: 'overBudget', until: error.until, recheckAt: error.recheckAt };
  if (!(error instanceof ModelError)) throw error;
  const { code, message: detail, retryable, retryAfterMs } = error;
  notes.push({ name: 'model.failed', data: { code, detail } });
  if (turn.progress.bubbles.length > 0) return { type: 'reviewed', keep: false };
  // A reminder or a call's result goes out in fixed words, since that is better than late.
  if (scene.opening?.isReport && scene.toReport.length > 0 && scene.pending.length === 0)
    return {
      type: 'drafted',
      texts: reportLines(scene, { fixedTextOnly: isVetted(asker) }),
      tookMs: 0,
      reports: reportsOf(scene),
    };
  const until = retryable
    ? modelRetryAt(turn.progress.modelFailingSince ?? clock.now(), clock.now(), retryAfterMs, random)
    : null;
  return until === null ? { type: 'fail', code, detail } : { type: 'defer', reason: 'model_unavailable', until };
}

function leaveOf(answer: Reply | undefined): Leave | null {
  const said = answer?.availability;
  if (!said || said.minutes <= 0) return null;
  return {
    mode: said.mode,
    reason: clipped(said.reason.trim(), 200) || null,
    ms: Math.min(LONGEST_LEAVE, Math.ceil(said.minutes) * MINUTE),
  };
}

const reportsOf = ({ toReport }: Scene): Report[] =>
  toReport.flatMap(({ id, unreported }) => (unreported ? { id, unreported } : []));
