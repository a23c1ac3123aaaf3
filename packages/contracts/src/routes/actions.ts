import { z } from 'zod';
import { Action, ActionCall, ActionName, ActionSettings, ActionWithSecret, CallQuery, Decision } from '../actions.ts';
import { pageOf, pageQuery } from '../fields.ts';
import { Rotation } from '../webhooks.ts';
import type { Route } from './route.ts';

const ACTION = '/v1/personas/{id}/actions/{name}';
const params = { name: ActionName };

export const actionRoutes = {
  listActions: {
    method: 'get',
    path: '/v1/personas/{id}/actions',
    summary: "List a persona's actions, by name.",
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(Action),
  },
  putAction: {
    method: 'put',
    path: ACTION,
    summary:
      'Give a persona an action, or replace it. `search_memory`, `set_reminder`, `hand_off` and `web_search` are built in.',
    params,
    query: z.strictObject({ replace: z.stringbool().default(true).describe('If false, a name in use is refused.') }),
    body: ActionSettings,
    status: 200,
    response: ActionWithSecret,
  },
  rotateActionSecret: {
    method: 'post',
    path: `${ACTION}/rotate`,
    summary: 'Make a new secret. For a while, each call carries both signatures.',
    params,
    body: Rotation,
    status: 200,
    response: ActionWithSecret,
  },
  deleteAction: {
    method: 'delete',
    path: ACTION,
    summary: 'Take an action away. Its calls that have not run never will.',
    params,
    status: 204,
  },
  listActionCalls: {
    method: 'get',
    path: '/v1/action-calls',
    summary: 'List the calls that personas have made of their actions, newest first.',
    query: CallQuery,
    status: 200,
    response: pageOf(ActionCall),
  },
  getActionCall: {
    method: 'get',
    path: '/v1/action-calls/{id}',
    summary: 'Read a call.',
    status: 200,
    response: ActionCall,
  },
  decideActionCall: {
    method: 'post',
    path: '/v1/action-calls/{id}/decision',
    summary: "Approve or deny a waiting call. The first decision wins. An operator's approval needs an admin key.",
    body: Decision,
    status: 200,
    response: ActionCall,
  },
} as const satisfies Record<string, Route>;
