import { z } from 'zod';
import { DateInput, Id, InstantInput, pageOf, text } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { ImportSettings, Persona } from '../personas.ts';
import { Day, DayEdit, DayOrInstant, PlanRequest, PlanScope, ScheduleQuery } from '../schedule.ts';
import { Task } from '../tasks.ts';
import type { Route } from './route.ts';

const SCHEDULE = '/v1/personas/{id}/schedule';

const NewOpener = z.strictObject({
  instruction: text(LIMITS.text).optional().describe('Your own text for the model: what to write about.'),
  clientId: Id.optional(),
  at: InstantInput.optional().describe(
    "Send it then, whatever the hour. Without it, the opener waits out the persona's sleep and the user's night.",
  ),
});

export const lifeRoutes = {
  importPersona: {
    method: 'post',
    path: '/v1/personas/import',
    summary: 'Create a persona from the bytes of a character file. The query overrides the file.',
    query: ImportSettings.extend({
      replace: z
        .stringbool()
        .default(false)
        .describe('If the id is in use, make that persona as the file has it. Its conversations stay.'),
    }),
    conditional: true,
    upload: LIMITS.fileBytes,
    status: 201,
    response: Persona.extend({ warnings: z.array(z.string()) }),
  },
  exportPersona: {
    method: 'get',
    path: '/v1/personas/{id}/export',
    summary: "Write a persona as Kith's own character file or as a Character Card V3, with its added facts.",
    query: z.strictObject({
      format: z
        .enum(['json', 'yaml', 'card', 'png'])
        .default('json')
        .describe("`card` is a card in JSON, and `png` is one inside the persona's picture."),
    }),
    status: 200,
    download: ['application/json', 'application/yaml', 'image/png'],
  },
  getPersonaImage: {
    method: 'get',
    path: '/v1/personas/{id}/image',
    summary: 'Read the profile image.',
    status: 200,
    download: ['image/png', 'image/jpeg', 'image/webp'],
  },
  drawPersonaImage: {
    method: 'post',
    path: '/v1/personas/{id}/image',
    summary: 'Draw a new profile image with the `image` model.',
    status: 202,
    response: z.object({}),
  },
  requestPlan: {
    method: 'post',
    path: SCHEDULE,
    summary: 'Have a day, a week or a month planned. Each result is a `schedule.planned` event.',
    body: PlanRequest,
    status: 202,
    response: z.object({
      scope: PlanScope,
      from: z.string(),
      until: z.string(),
      kept: z.array(z.string()).describe('The days that are not planned, since they were written by hand.'),
    }),
  },
  listPersonaTasks: {
    method: 'get',
    path: '/v1/personas/{id}/tasks',
    summary: 'List how the latest planning of each day went, newest first, up to 100.',
    status: 200,
    response: pageOf(Task),
  },
  listConversationTasks: {
    method: 'get',
    path: '/v1/conversations/{id}/tasks',
    summary: 'List how the latest sleep went.',
    status: 200,
    response: pageOf(Task),
  },
  listSchedule: {
    method: 'get',
    path: SCHEDULE,
    summary: 'List the days that have a plan or an outline.',
    query: ScheduleQuery,
    status: 200,
    response: pageOf(Day),
  },
  pruneSchedule: {
    method: 'delete',
    path: SCHEDULE,
    summary: 'Delete the blocks that start before a date or an instant. Facts made from them stay.',
    query: z.strictObject({ before: DayOrInstant }),
    status: 200,
    response: z.object({ deleted: z.number().int() }),
  },
  putDay: {
    method: 'put',
    path: `${SCHEDULE}/{date}`,
    summary: 'Write a day by hand, in local times. Generation never overwrites it.',
    params: { date: DateInput },
    body: DayEdit,
    status: 200,
    response: Day,
  },
  deleteDay: {
    method: 'delete',
    path: `${SCHEDULE}/{date}`,
    summary: "Delete one day's plan, so that the routine holds again.",
    params: { date: DateInput },
    status: 200,
    response: Day,
  },
  requestOpener: {
    method: 'post',
    path: '/v1/conversations/{id}/openers',
    summary: 'Have the persona write first. It always ends in `turn.completed` or `turn.failed`.',
    body: NewOpener,
    status: 202,
    response: z.object({ turnId: z.string() }),
  },
} as const satisfies Record<string, Route>;
