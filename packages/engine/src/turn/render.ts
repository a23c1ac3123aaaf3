// The `render` step comes between `draft` and `send`, and only for a reply with a voice note or a drawn picture.
import type { DueStep } from '@kith/contracts';
import { type BubbleMedia, unmadeMedia } from '@kith/core';
import * as store from '@kith/store';
import { withConversationOfStep } from '../conversation/lock.ts';
import { countMedia } from '../conversation/state/media.ts';
import type { Engine } from '../engine.ts';
import { type Making, makeFile } from '../media/make.ts';
import { withheld } from '../media/offer.ts';
import { characterOf } from '../persona/character.ts';
import { flagVeto } from '../safety/vet.ts';
import type { Failure } from '../step.ts';
import { applyToTurn, commitStep } from '../transition/apply.ts';
import { isStaleOrPaused } from './draft.ts';
import { sendDue } from './send.ts';

/** Makes the draft's files with no lock, gives them to the turn, and sends any bubble that is due already. */
export async function render(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const { db, clock } = engine;
  const started = clock.now();
  const snapshot = await store.loadSnapshot(db, step.subject, started);
  if (!snapshot?.turn || snapshot.revision !== step.revision) return [];
  if (isStaleOrPaused(snapshot)) return commitStep(engine, step, (locked) => applyToTurn(locked, { type: 'skipped' }));
  const { persona, conversation, room, user, turn } = snapshot;
  const whole = await store.findPersonaByKey(db, persona.key);
  if (!whole) return [];

  const asker = { engine, persona, conversation, room, user, live: true, signal };
  const making: Making = { notes: [], paidFor: [], vetoes: [] };
  const made: BubbleMedia[] = [];
  for (const media of unmadeMedia(turn)) {
    const done = await makeFile(asker, characterOf(whole), media, making);
    // The picture comes first. A draft that loses it is written again, so its voice note would be wasted.
    if (!done) break;
    made.push(done);
  }

  const result = await withConversationOfStep(engine, step, async (locked) => {
    for (const kind of making.paidFor) countMedia(locked, kind);
    if (locked.revision !== step.revision) return false;
    for (const veto of making.vetoes) flagVeto(locked, turn, veto);
    await applyToTurn(locked, { type: 'rendered', made, tookMs: locked.now - started, inRoom: room !== null }, making);
    await sendDue(locked);
    return true;
  });
  const unwanted = result?.value ? [] : made.flatMap(({ file }) => file?.fileId ?? []);
  const discards = unwanted.length > 0 ? await store.discardUnsentFiles(db, unwanted, clock.now()) : [];
  return [...(result?.due ?? []), ...discards];
}

/** Gives up a `render` step that keeps crashing. The reply goes on without its media. */
export function failRendering(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  return commitStep(engine, step, (locked) => {
    const notes = locked.turn ? unmadeMedia(locked.turn).map(({ kind }) => withheld(kind, 'failed', failure)) : [];
    return applyToTurn(locked, { type: 'rendered', made: [], tookMs: 0, inRoom: locked.room !== null }, { notes });
  });
}
