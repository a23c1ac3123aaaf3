import { z } from 'zod';
import { paging, personaId, tool } from './tool.ts';

export const approvalTools = {
  list_approvals: tool({
    description: "List the action calls that wait for a user's confirmation or an operator's approval, newest first.",
    effect: 'reads',
    input: { personaId: personaId.optional(), approval: z.enum(['user', 'operator']).optional(), ...paging },
    run: (kith, query) => kith.request('get', '/v1/action-calls', { query: { ...query, status: 'waiting' } }),
  }),
  decide_approval: tool({
    description:
      'Approve or deny a waiting action call. An approved call runs at once and cannot be taken back, so decide only as the person that you work for tells you to.',
    effect: 'acts',
    input: {
      id: z.string().min(1).describe("The call's id."),
      approve: z.boolean(),
      reason: z.string().optional().describe('Why it is denied. The persona sees it.'),
    },
    run: (kith, { id, ...body }) => kith.request('post', '/v1/action-calls/{id}/decision', { id, body }),
  }),
};
