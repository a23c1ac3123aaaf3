import { z } from 'zod';
import { conversationOf, paging, personaId, tool, userId } from './tool.ts';

export const triggerTools = {
  list_triggers: tool({
    description: 'List triggers, newest first, each with its next time and what happened at its last.',
    effect: 'reads',
    input: { personaId: personaId.optional(), roomId: z.string().min(1).optional(), ...paging },
    run: (kith, query) => kith.request('get', '/v1/triggers', { query }),
  }),
  // The tool takes no `consent`: that is the operator's record, and an agent can be steered by what users write.
  create_trigger: tool({
    description:
      'Have a persona write to one user later. Give one of `cron`, `at` and `afterSilenceSeconds`, and one of `text` and `instruction`.',
    effect: 'acts',
    input: {
      personaId,
      userId,
      cron: z.string().optional().describe('Five fields, such as `0 18 * * 1-5`.'),
      timezone: z.string().optional().describe('For `cron`: `user` (the default), `persona` or an IANA zone.'),
      at: z.string().optional().describe('An ISO 8601 time with its offset.'),
      afterSilenceSeconds: z.number().int().optional(),
      text: z.string().optional().describe('The persona says exactly this.'),
      instruction: z.string().optional().describe('The persona writes a message of its own about this.'),
    },
    async run(kith, { personaId, userId, ...settings }) {
      const conversationId = await conversationOf(kith, { personaId, userId });
      return kith.request('post', '/v1/triggers', { body: { conversationId, ...settings } });
    },
  }),
  delete_trigger: tool({
    description: 'Delete a trigger, so that it never fires again.',
    effect: 'acts',
    input: { id: z.string().min(1).describe("The trigger's id.") },
    async run(kith, { id }) {
      await kith.request('delete', '/v1/triggers/{id}', { id });
      return { deleted: id };
    },
  }),
};
