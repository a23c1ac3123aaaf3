import { type DueStep, MINUTE } from '@kith/contracts';
import { waitHasEnded } from '@kith/core';
import * as store from '@kith/store';
import { audienceOf, type Present } from '../conversation/audience.ts';
import { deferSteps, type LockedConversation, withConversationOfStep } from '../conversation/lock.ts';
import type { Note } from '../conversation/trace.ts';
import type { Engine } from '../engine.ts';
import { awaitsFiles } from '../media/awaited.ts';
import { embedLater } from '../memory/embed.ts';
import { indexLater } from '../memory/index-step.ts';
import type { Asker } from '../models/call.ts';
import { gaveWayToRequest } from '../openers/requested.ts';
import { keepPlanning } from '../schedule/orders.ts';
import { applyToTurn, commitStep } from '../transition/apply.ts';
import { budgetInput } from '../transition/payer.ts';
import { unsettledOf } from '../transition/unsettled.ts';
import { withoutUnsettled } from './history.ts';
import { callsModels, RECENT_LINES, type Said, type Selected, selectMemories } from './select-memories.ts';

/**
 * A conversation up to this size is searched in a few milliseconds. A larger one would delay the others in its shared
 * transaction.
 */
const QUICK_SEARCH = 50_000;

/**
 * Runs the `recall` step: ends the wait if the persona is available, marks the messages read, and stores the memories
 * that they call up.
 */
export async function recall(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const notes: Note[] = [];
  let recent: store.HistoryLine[] = [];
  async function readRecent(sql: store.Sql): Promise<void> {
    recent = await store.recentHistory(sql, store.transcriptOf(step.subject), RECENT_LINES);
  }
  async function selectIfQuick(
    locked: LockedConversation,
  ): Promise<{ asker: Asker & Present; said: Said } | undefined> {
    if (locked.revision !== step.revision || !(await wake(locked, recent)) || !locked.turn) return undefined;
    const { tx, persona, conversation, room, participants, user } = locked;
    const pending = (await unsettledOf(locked, locked.turn)).filter(({ hidden }) => !hidden);
    const said = { pending, recent: withoutUnsettled(recent, pending) };
    const asker = { engine, persona, conversation, room, participants, user, live: step.lane === 'live', signal };
    const { collections, roomLinesOf } = audienceOf(locked).spaces;
    const readsElsewhere = collections.length > 0 || roomLinesOf !== null;
    if (callsModels(asker) || readsElsewhere || conversation.searchSize > QUICK_SEARCH) return { asker, said };
    // With no model to wait for and little to search, it is all one transaction.
    return storeRecalled(locked, await selectMemories(tx, asker, said, notes), notes).then(() => undefined);
  }
  const woken = await withConversationOfStep(engine, step, selectIfQuick, readRecent);
  if (!woken?.value) return woken?.due ?? [];
  const selected = await selectMemories(engine.db.hot, woken.value.asker, woken.value.said, notes);
  return [...woken.due, ...(await commitStep(engine, step, (locked) => storeRecalled(locked, selected, notes)))];
}

/**
 * Ends the turn's wait if it is over, the budget allows and its files have been opened, and tells whether it did. The
 * turn's messages are then marked read.
 */
async function wake(locked: LockedConversation, recent: store.HistoryLine[]): Promise<boolean> {
  if (await gaveWayToRequest(locked)) return false;
  const { tx, turn, now } = locked;
  const overBudget = turn && waitHasEnded(turn, now) && (await budgetInput(locked, turn));
  const isPerceiving = turn && awaitsFiles(turn, await unsettledOf(locked, turn), recent, now);
  await applyToTurn(locked, overBudget || { type: isPerceiving ? 'perceiving' : 'wake' });
  if (locked.turn?.state !== 'recalling') return false;
  keepPlanning(locked);
  const { spaces } = audienceOf(locked);
  for (const space of [spaces.written, spaces.persona]) deferSteps(locked, embedLater(tx, locked, space, now + MINUTE));
  return true;
}

function storeRecalled(locked: LockedConversation, { recalled, unindexed }: Selected, notes: Note[]): Promise<void> {
  deferSteps(locked, indexLater(locked.tx, unindexed, locked.now));
  const loaded = { name: 'persona.conversation.context.loaded', data: { memories: recalled } };
  return applyToTurn(locked, { type: 'recalled' }, { recalled, notes: [...notes, loaded] });
}
