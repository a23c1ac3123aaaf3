import { z } from 'zod';
import { AuditEntry, Key, NewKey, NewToken, Role } from '../access.ts';
import { AnyFlag, FlagHandling, KithEvent } from '../events.ts';
import { Id, pageOf, pageQuery, Timestamp } from '../fields.ts';
import { Waiting } from '../turns.ts';
import type { Route } from './route.ts';

const count = z.number().int();

const Fleet = z
  .object({
    version: z.string(),
    paused: z.boolean(),
    models: z.record(z.string(), z.array(z.string())).describe("Each purpose's chain, as this gateway is configured."),
    personas: count,
    openTurns: count,
    failedTurns: count.describe('Those that can still be retried.'),
    waiting: z.array(Waiting).describe('Open turns by what they wait for, with the start of the longest wait.'),
    unhandledFlags: count,
    awaitedApprovals: count.describe('Action calls that wait for an operator.'),
    handOffs: count.describe('Conversations that a persona has handed to a human.'),
    failingWebhooks: count.describe('Endpoints that are failing, or that Kith has disabled.'),
    backlog: z
      .array(
        z.object({ service: z.string(), kind: z.string(), lane: z.string(), steps: count, oldestSeconds: z.number() }),
      )
      .describe('Steps that are due.'),
  })
  .meta({ id: 'Fleet' });

const paged = z.strictObject(pageQuery);

export const operationRoutes = {
  getCaller: {
    method: 'get',
    path: '/v1/caller',
    summary: 'Read what the calling key or token may do.',
    status: 200,
    response: z.object({
      role: z.enum([...Role.options, 'user']).describe('`user` for a browser token.'),
      userId: z.string().optional().describe("A browser token's user."),
      personaIds: z.array(z.string()).nullable(),
      operations: z.array(z.string()).describe('The ids of the operations that it may call.'),
    }),
  },
  createKey: {
    method: 'post',
    path: '/v1/keys',
    summary: 'Make an API key. Only its hash is kept, so it is shown only here.',
    body: NewKey,
    status: 201,
    response: Key.extend({ key: z.string() }),
  },
  listKeys: {
    method: 'get',
    path: '/v1/keys',
    summary: 'List keys, oldest first.',
    query: paged,
    status: 200,
    response: pageOf(Key),
  },
  revokeKey: {
    method: 'delete',
    path: '/v1/keys/{id}',
    summary: 'Revoke a key and the tokens that it made.',
    status: 204,
  },
  createToken: {
    method: 'post',
    path: '/v1/tokens',
    summary: "Make a short-lived token for one user's browser.",
    body: NewToken,
    status: 201,
    response: z.object({ token: z.string(), expiresAt: Timestamp }),
  },
  listAudit: {
    method: 'get',
    path: '/v1/audit',
    summary: 'List changes made through the API, newest first.',
    query: paged,
    status: 200,
    response: pageOf(AuditEntry),
  },
  listFlags: {
    method: 'get',
    path: '/v1/safety/flags',
    summary: 'List `safety.flagged` and `room.safety.flagged` events, newest first.',
    query: paged.extend({ handled: z.stringbool().optional(), roomId: Id.optional() }),
    status: 200,
    // Generated clients know each item as an `Event`, so it stays one.
    response: pageOf(KithEvent.and(FlagHandling)),
  },
  changeFlag: {
    method: 'patch',
    path: '/v1/safety/flags/{id}',
    summary: 'Mark a flag as handled, or open it again.',
    body: z.strictObject({ handled: z.boolean() }),
    status: 200,
    response: AnyFlag,
  },
  getFleet: {
    method: 'get',
    path: '/v1/fleet',
    summary: 'Read the state of the whole installation.',
    status: 200,
    response: Fleet,
  },
  changeFleet: {
    method: 'patch',
    path: '/v1/fleet',
    summary: 'Pause or resume every persona. Messages are still accepted, and crises answered.',
    body: z.strictObject({ paused: z.boolean() }),
    status: 200,
    response: Fleet,
  },
} as const satisfies Record<string, Route>;
