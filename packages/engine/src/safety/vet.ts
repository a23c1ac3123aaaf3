import { type Scene, vetTask } from '@kith/brain';
import { type Cause, emitEvent } from '../conversation/events.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import type { Note } from '../conversation/trace.ts';
import { ask } from '../models/ask.ts';
import { type Asker, isOn } from '../models/call.ts';
import { findBreaches, hasPolicy, rulesIn } from './policy.ts';

/** Why a draft was held back. The model that writes it again is told the `reason`, and so is the operator. */
export interface Veto {
  category: 'draft_held' | 'policy';
  reason: string;
}

/** Tells whether a model's words are checked before they are sent. */
export const isVetted = (asker: Asker): boolean => isOn(asker, 'safety') || hasPolicy(asker.engine);

/**
 * Checks a draft for harm, and then against the operator's policy. The policy has no say in a crisis, where it could
 * only delay or silence the reply. Each check is added to `notes` as it ends.
 */
export async function vetDraft(
  asker: Asker,
  scene: Scene,
  draft: string[],
  { notes, crisis }: { notes: Note[]; crisis: boolean },
): Promise<Veto | null> {
  if (draft.length === 0) return null;
  const chat = [...scene.history.slice(-6), ...scene.pending];
  const labels = scene.room?.labels;
  if (isOn(asker, 'safety')) {
    const { value: verdict, call } = await ask(asker, vetTask, { chat, draft, minor: scene.user.minor, labels });
    notes.push({ name: 'turn.vetted', data: { ...call, ...verdict } });
    if (!verdict.send) return { category: 'draft_held', reason: verdict.reason || 'It was judged unsafe.' };
  }
  if (!hasPolicy(asker.engine) || crisis || scene.crisis) return null;

  const { breaches, call } = await findBreaches(asker, { chat, by: 'persona', texts: [draft.join('\n')], labels });
  const rules = rulesIn(asker.engine, breaches);
  const reason = rules.length > 0 ? ["A draft broke the operator's policy.", ...rules].join(' ') : '';
  notes.push({ name: 'turn.vetted', data: { ...call, send: rules.length === 0, reason } });
  return reason ? { category: 'policy', reason } : null;
}

export function flagVeto(locked: LockedConversation, turn: Cause, { category, reason }: Veto): void {
  const writer = locked.room && { personaId: locked.persona.id };
  emitEvent(locked, turn, 'safety.flagged', {
    category,
    source: 'safety_model',
    messageId: null,
    detail: reason,
    ...writer,
  });
}
