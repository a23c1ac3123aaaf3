import { z } from 'zod';
import { paging, tool } from './tool.ts';

export const knowledgeTools = {
  list_collections: tool({
    description: 'List the collections of documents, with the personas that draw on each.',
    effect: 'reads',
    input: paging,
    run: (kith, query) => kith.request('get', '/v1/collections', { query }),
  }),
  search_collection: tool({
    description: "Search a collection's documents. Each passage names its document, and its heading or page.",
    effect: 'reads',
    input: {
      collectionId: z.string().min(1).describe("The collection's id."),
      query: z.string(),
      limit: z.number().int().min(1).max(100).default(5),
    },
    async run(kith, { collectionId: id, ...query }) {
      const { data } = await kith.request('get', '/v1/collections/{id}/search', { id, query });
      return { data };
    },
  }),
};
