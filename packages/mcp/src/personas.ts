import { Pace, type Persona } from '@kith/contracts';
import { z } from 'zod';
import { conversationOf, paging, personaId, tool, userId } from './tool.ts';

/** Picks a persona's short fields. Its seed can be 100,000 characters long, and would fill the caller's context. */
function brief({ id, displayName, status, timezone, locale, pace, paused }: Persona): object {
  return { id, displayName, status, timezone, locale, pace, paused };
}

/** The last date that the API accepts. Without an `until`, the schedule route lists a week at most. */
const NO_END = '8998-12-31';

export const personaTools = {
  list_personas: tool({
    description: 'List personas, with what each is doing now.',
    effect: 'reads',
    input: { search: z.string().optional().describe('A part of the name or the id.'), ...paging },
    async run(kith, query) {
      const { data, nextCursor } = await kith.request('get', '/v1/personas', { query });
      return { data: data.map((persona) => ({ ...brief(persona), availability: persona.availability })), nextCursor };
    },
  }),
  create_persona: tool({
    description: 'Create a persona. It takes messages at once, while its biography and routine are written.',
    effect: 'adds',
    input: {
      id: personaId.optional(),
      displayName: z.string(),
      seed: z.string().describe('Who the persona is, in free text.'),
      timezone: z.string().optional().describe('Such as Europe/Lisbon. UTC, if left out.'),
      locale: z.string().optional().describe('Such as pt-BR.'),
      country: z.string().optional().describe('Whose public holidays it keeps, such as PT.'),
      pace: Pace.optional().describe('`instant` has no delays, `brisk` takes seconds, and `human` may take minutes.'),
      openers: z.boolean().optional().describe('Whether it may write first.'),
      alwaysFree: z.boolean().optional().describe('Give it no routine, so that it never sleeps or works.'),
    },
    run: (kith, { alwaysFree, ...settings }) =>
      kith.request('post', '/v1/personas', { body: { ...settings, routine: alwaysFree ? [] : null } }).then(brief),
  }),
  get_availability: tool({
    description: 'Read whether a persona is online, busy or offline, why, and what comes next.',
    effect: 'reads',
    input: {
      personaId,
      userId: userId.optional().describe('To see it as this user does.'),
      at: z.string().optional().describe('ISO 8601 with an offset. Now, if left out.'),
    },
    async run(kith, { personaId, userId, ...query }) {
      if (userId === undefined) return kith.request('get', '/v1/personas/{id}/availability', { id: personaId, query });
      const id = await conversationOf(kith, { personaId, userId });
      return kith.request('get', '/v1/conversations/{id}/availability', { id, query });
    },
  }),
  get_schedule: tool({
    description: "Read a persona's days, as blocks in its local time.",
    effect: 'reads',
    input: {
      personaId,
      from: z.string().optional().describe('The first day, as YYYY-MM-DD. Today, if left out.'),
      days: z.number().int().min(1).max(31).default(2),
    },
    async run(kith, { personaId: id, from, days: limit }) {
      const { data } = await kith.request('get', '/v1/personas/{id}/schedule', {
        id,
        query: { from, until: NO_END, limit, routine: 'true' },
      });
      return { data };
    },
  }),
};
