import { z } from 'zod';
import { paging, tool } from './tool.ts';

const id = z.string().min(1).describe("The story's id.");

export const storyTools = {
  list_stories: tool({
    description: 'List the stories that can be started in a conversation or a room.',
    effect: 'reads',
    input: paging,
    run: (kith, query) => kith.request('get', '/v1/stories', { query }),
  }),
  start_story: tool({
    description: 'Start a story in a conversation or a room. Its personas then write and call actions on their own.',
    effect: 'acts',
    input: { id, conversationId: z.string().optional(), roomId: z.string().optional() },
    run: (kith, { id, ...body }) => kith.request('post', '/v1/stories/{id}/runs', { id, body }),
  }),
  get_story_run: tool({
    description: "Read a story's run: each beat with its status, and what it waits for.",
    effect: 'reads',
    input: { id, runId: z.string().min(1) },
    run: (kith, request) => kith.request('get', '/v1/stories/{id}/runs/{runId}', request),
  }),
};
