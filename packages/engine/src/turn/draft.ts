import type { DueStep, Result } from '@kith/contracts';
import * as store from '@kith/store';
import { act } from '../actions/request.ts';
import { type LockedConversation, withConversationOfStep } from '../conversation/lock.ts';
import { allowOpeners } from '../conversation/state/openers.ts';
import { setShownFrom } from '../conversation/state/shown.ts';
import { addToTrace } from '../conversation/trace.ts';
import type { Engine } from '../engine.ts';
import { awaitsFiles } from '../media/awaited.ts';
import { planSleep } from '../memory/sleep.ts';
import { type Suspects, whoseCrisis } from '../safety/at-risk.ts';
import { raiseCrisis } from '../safety/crisis.ts';
import { flagVeto } from '../safety/vet.ts';
import { noteAnswered } from '../transition/answered.ts';
import { applyToTurn, commitStep } from '../transition/apply.ts';
import { isPaused } from '../transition/decide.ts';
import { composeDraft, type Draft } from './compose.ts';
import { loadSources } from './scene.ts';
import { sendDue } from './send.ts';

/**
 * Runs the `draft` step: reads the sources, calls the model with no lock, stores the result, and sends any bubble that
 * is due already.
 */
export async function draft(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const sources = await loadSources(engine, step);
  if (!sources?.snapshot.turn || sources.snapshot.revision !== step.revision) return [];
  if (isStaleOrPaused(sources.snapshot))
    return commitStep(engine, step, (locked) => applyToTurn(locked, { type: 'skipped' }));
  // A draft is not reviewed against a file that nobody has opened yet. The next one waits for that file.
  const { turn } = sources.snapshot;
  const needsReview = turn.progress.bubbles.length > 0 && !turn.progress.awaitsFloor;
  if (needsReview && awaitsFiles(turn, sources.unsettled, [], engine.clock.now()))
    return commitStep(engine, step, (locked) => applyToTurn(locked, { type: 'reviewed', keep: false }));

  // The calendar of a user who was silent is fetched seldom or never, until they write.
  const { usersCalendar } = sources;
  if (usersCalendar && usersCalendar.polling !== 'full' && sources.unsettled.length > 0)
    await store.hastenSteps(engine.db, usersCalendar.id, ['calendar'], engine.clock.now());

  const drafted = await composeDraft(engine, step, sources, sources.snapshot.turn, signal);
  const { persona, conversation, room } = sources.snapshot;
  const suspects =
    room && drafted.findings.crisis
      ? await whoseCrisis({ engine, persona, conversation, room, live: true, signal }, drafted.scene)
      : undefined;
  const result = await withLockForDraft(engine, step, async (locked) => {
    // The reason for a veto may quote a user who was erased from the room meanwhile. The next draft is vetted anew.
    if (room && locked.conversation.forgettings !== conversation.forgettings && locked.revision !== step.revision)
      drafted.findings.vetoes = [];
    if (await storeDraft(locked, step, { ...drafted, suspects })) await sendDue(locked);
  });
  return result?.due ?? [];
}

/** Runs `work` under the lock of a draft step's conversation, so that the draft's trace can go on from the last one. */
export function withLockForDraft<T>(
  engine: Engine,
  step: DueStep,
  work: (locked: LockedConversation) => Promise<T>,
): Promise<Result<T> | undefined> {
  let promptEnd: store.PromptEnd | undefined;
  async function readEnd(sql: store.Sql): Promise<void> {
    promptEnd = await store.lockPromptEnd(sql, step.subject);
  }
  return withConversationOfStep(engine, step, (locked) => work(Object.assign(locked, { promptEnd })), readEnd);
}

/** In a room, a draft comes with those whom its `crisis` flag is about. */
type Attributed = Draft & { suspects?: Suspects | undefined };

/** Plans a draft's bubbles or stores its action's call. Gives false, and drops the draft, if the step has moved. */
export async function storeDraft(locked: LockedConversation, step: DueStep, drafted: Attributed): Promise<boolean> {
  const { scene, history, next, findings } = drafted;
  await keepFindings(locked, drafted);
  if (locked.revision !== step.revision) return false;

  const { turn } = locked;
  if (locked.room && turn && next.type === 'drafted') turn.progress.forAdults = !scene.user.minor;
  if (turn && next.type === 'drafted') noteAnswered(turn, scene.pending, history);
  if (next.type !== 'act') await applyToTurn(locked, next, findings);
  // An action is not taken on messages that newer ones may have overtaken.
  else if (!turn || isStaleOrPaused(locked)) await applyToTurn(locked, { type: 'skipped' }, findings);
  else {
    for (const note of findings.notes) addToTrace(locked, turn.id, note);
    await act(locked, next.request, { turn, history, pending: scene.pending });
  }
  return true;
}

/** Acts on what the model noticed, even if the draft is dropped. A crisis is answered only once for the same messages. */
async function keepFindings(
  locked: LockedConversation,
  { turn, scene, findings, suspects }: Attributed,
): Promise<void> {
  const detail = suspects?.isGuess
    ? 'The model did not say who is at risk, so everyone it answered got a helpline.'
    : null;
  for (const lines of findings.crisis ? (suspects?.groups ?? [scene.pending]) : [])
    await raiseCrisis(locked, turn, lines, { source: 'reply', detail });
  for (const veto of findings.vetoes) flagVeto(locked, turn, veto);
  if (scene.needsSummary || findings.skimmed) planSleep(locked, { by: locked.now });
  if (scene.omitted) setShownFrom(locked, scene.history[0]?.seq ?? 0);
  // A draft after a call repeats the same request, which must not overrule a reminder that the call has set.
  const isRepeated = turn.progress.acts > 0 && locked.participants.user.openers === false;
  if (findings.stopOpeners && !isRepeated) allowOpeners(locked, false);
}

export const isStaleOrPaused = (snapshot: store.Snapshot): boolean =>
  snapshot.turn?.progress.stale === true || isPaused(snapshot);
