import { pageOf } from '../fields.ts';
import { UsageQuery, UsageRow } from '../usage.ts';
import { User, UserChange } from '../users.ts';
import type { Route } from './route.ts';

export const userRoutes = {
  putUser: {
    method: 'put',
    path: '/v1/users/{id}',
    summary: 'Describe a user, for every persona. A field that is left out keeps its value.',
    body: UserChange,
    status: 200,
    response: User,
  },
  getUser: {
    method: 'get',
    path: '/v1/users/{id}',
    summary: 'Read what was said of a user.',
    status: 200,
    response: User,
  },
  listUsage: {
    method: 'get',
    path: '/v1/usage',
    summary: 'Read tokens and cost, by day, persona, user, purpose or model.',
    query: UsageQuery,
    status: 200,
    response: pageOf(UsageRow),
  },
} as const satisfies Record<string, Route>;
