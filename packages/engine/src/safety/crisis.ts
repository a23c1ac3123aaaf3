import { crisisText } from '@kith/brain';
import { type EventData, SECOND } from '@kith/contracts';
import * as store from '@kith/store';
import { type Cause, emit, type Held } from '../conversation/hold.ts';
import { say } from '../conversation/speech.ts';

/** If the two events are still undelivered after this long, they leave their conversation's order. */
const EXPEDITE_AFTER = SECOND;

/** Sends resources and flags the message, in the caller's transaction. No model, schedule, pause or budget is asked. */
export async function raiseCrisis(
  held: Held,
  cause: Cause,
  message: Pick<store.MessageRow, 'id' | 'seq'>,
  source: EventData<'safety.flagged'>['source'],
  language?: string,
): Promise<void> {
  const { engine, tx, conversation, persona, user, now } = held;
  conversation.flaggedSeq = message.seq;
  const text = crisisText(engine.config.safety, user, user.locale ?? language ?? persona.locale);
  say(held, cause, { author: 'system', kind: 'crisis', text });
  emit(held, cause, 'safety.flagged', { category: 'self_harm', source, messageId: message.id, detail: null });
  held.due.push(
    ...(await store.ensureStep(tx, {
      kind: 'expedite',
      subject: conversation.id,
      dueAt: now + EXPEDITE_AFTER,
      lane: 'live',
    })),
  );
}
