import { z } from 'zod';
import { pageOf, pageQuery } from '../fields.ts';
import { ChatOccurrence, NewTrigger, ShownTrigger, TriggerChange, TriggerQuery } from '../triggers.ts';
import type { Route } from './route.ts';

export const triggerRoutes = {
  createTrigger: {
    method: 'post',
    path: '/v1/triggers',
    summary: 'Have a persona act by cron, at a time, or after a silence.',
    body: NewTrigger,
    status: 201,
    response: ShownTrigger,
  },
  listTriggers: {
    method: 'get',
    path: '/v1/triggers',
    summary: 'List triggers, newest first.',
    query: TriggerQuery,
    status: 200,
    response: pageOf(ShownTrigger),
  },
  getTrigger: {
    method: 'get',
    path: '/v1/triggers/{id}',
    summary: 'Get a trigger, with its next time and what happened at its last.',
    status: 200,
    response: ShownTrigger,
  },
  changeTrigger: {
    method: 'patch',
    path: '/v1/triggers/{id}',
    summary: 'Change, pause or resume a trigger. A new time replaces the old one, as does a new thing to do.',
    body: TriggerChange,
    status: 200,
    response: ShownTrigger,
  },
  deleteTrigger: {
    method: 'delete',
    path: '/v1/triggers/{id}',
    summary: 'Delete a trigger.',
    status: 204,
  },
  listTriggerOccurrences: {
    method: 'get',
    path: '/v1/triggers/{id}/occurrences',
    summary: 'List what last happened in each direct conversation that a trigger has reached.',
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(ChatOccurrence),
  },
} as const satisfies Record<string, Route>;
