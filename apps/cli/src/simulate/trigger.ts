import { NewConversation, NewTrigger, parseRequest } from '@kith/contracts';
import * as engine from '@kith/engine';
import { z } from 'zod';

/** A script's trigger. A script's values are all read as text, and the API's own schema checks the rest. */
export const ScriptedTrigger = z
  .looseObject({
    afterSilenceSeconds: z.coerce.number('Must be a number').optional(),
    maxLateSeconds: z.coerce.number('Must be a number').optional(),
  })
  .pipe(
    z.transform(
      (fields: Record<string, unknown>): z.input<typeof NewTrigger> => ({ ...fields, conversationId: 'scripted' }),
    ),
  )
  .pipe(NewTrigger);

/** Makes a trigger on a user's conversation with the persona. */
export async function addTrigger(
  kith: engine.Engine,
  chat: { personaId: string; userId: string },
  trigger: NewTrigger,
): Promise<void> {
  const { value } = await engine.openConversation(kith, parseRequest(NewConversation, chat));
  await engine.createTrigger(kith, { ...trigger, conversationId: value.id });
}
