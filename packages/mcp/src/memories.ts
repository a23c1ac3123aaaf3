import { z } from 'zod';
import { conversationOf, paging, personaId, tool, userId } from './tool.ts';

export const memoryTools = {
  search_memories: tool({
    description: 'Search what a persona remembers, best first. Without a query, list its facts.',
    effect: 'reads',
    input: {
      personaId,
      userId: userId.optional().describe("Whose conversation to search. Without it, only the persona's own facts."),
      query: z.string().optional(),
      ...paging,
    },
    async run(kith, { personaId, userId, ...query }) {
      if (userId === undefined) return kith.request('get', '/v1/personas/{id}/memories', { id: personaId, query });
      return kith.request('get', '/v1/conversations/{id}/memories', {
        id: await conversationOf(kith, { personaId, userId }),
        query,
      });
    },
  }),
  add_memory: tool({
    description: 'Add a fact to what a persona remembers.',
    effect: 'adds',
    input: {
      personaId,
      userId: userId
        .optional()
        .describe('The user that it is about. Without it, the persona knows it with every user.'),
      text: z.string(),
      pinned: z.boolean().optional().describe('A pinned fact is in every prompt.'),
      until: z.string().optional().describe('ISO 8601 with an offset. From then on it is not recalled.'),
    },
    async run(kith, { personaId, userId, ...body }) {
      if (userId === undefined) return kith.request('post', '/v1/personas/{id}/memories', { id: personaId, body });
      const { id } = await kith.request('post', '/v1/conversations', { body: { personaId, userId } });
      return kith.request('post', '/v1/conversations/{id}/memories', { id, body });
    },
  }),
};
