import {
  fieldErrors,
  found,
  invalidRequest,
  iso,
  KithError,
  type Outbound,
  type Page,
  parseFields,
  type ToolServer,
  ToolServerId,
  type ToolServerSettings,
} from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { type PageQuery, readCursor, TEXT_CURSOR, toPage } from '../paging.ts';

const MASK = '***';
const MOST_NAMED = 10;

/** Hides the values of a URL's query, where some services want their key. */
function masked(url: string): string {
  const shown = new URL(url);
  shown.search = shown.search.replace(/=[^&]*/g, `=${MASK}`);
  return shown.href;
}

function toServer({ id, url, headers, actions, createdAt }: store.CountedToolServer): ToolServer {
  return { id, url: masked(url), headerNames: Object.keys(headers).sort(), actions, createdAt: iso(createdAt) };
}

function faultInUrl(outbound: Outbound, url: string): string | null {
  const { username, password, searchParams } = new URL(url);
  if (username || password) return 'Must not hold a user or a password. Send an Authorization header instead';
  if ([...searchParams.values()].includes(MASK)) return `Give the real value in place of ${MASK}`;
  return outbound.refusal(url);
}

/** Gives the stored headers for a change that names none. They are never sent on to another origin. */
function keptHeaders(before: store.ToolServerRow | undefined, url: string): Record<string, string> {
  if (!before || Object.keys(before.headers).length === 0) return {};
  if (new URL(before.url).origin === new URL(url).origin) return before.headers;
  throw invalidRequest([{ path: 'headers', message: 'Required when the origin changes. Give {} for none' }]);
}

export async function putToolServer(
  engine: Engine,
  outbound: Outbound,
  id: string,
  { url, headers }: ToolServerSettings,
  { replace }: { replace: boolean },
): Promise<ToolServer> {
  const faults = { id: parseFields(ToolServerId, id).errors?.[0]?.message, url: faultInUrl(outbound, url) };
  const errors = fieldErrors(faults);
  if (errors.length > 0) throw invalidRequest(errors);
  await engine.db.transaction(async (tx) => {
    const before = replace ? await store.lockToolServer(tx, id) : undefined;
    const row = { id, url, headers: headers ?? keptHeaders(before, url), createdAt: engine.clock.now() };
    if (!(await store.saveToolServer(tx, row, { replace })))
      throw new KithError('tool_server_exists', `There is a tool server with the id ${JSON.stringify(id)}.`);
  });
  return getToolServer(engine, id);
}

export async function getToolServer({ db }: Engine, id: string): Promise<ToolServer> {
  return toServer(found(await store.findCountedToolServer(db, id), 'tool_server', id));
}

export async function listToolServers({ db }: Engine, { cursor, limit }: PageQuery): Promise<Page<ToolServer>> {
  const rows = await store.listToolServers(db, readCursor(cursor, TEXT_CURSOR) ?? '', limit + 1);
  return toPage(rows, limit, ({ id }) => id, toServer);
}

export async function deleteToolServer({ db }: Engine, id: string): Promise<void> {
  await db.transaction(async (tx) => {
    found(await store.lockToolServer(tx, id), 'tool_server', id);
    const users = await store.actionsUsingServer(tx, id, MOST_NAMED + 1);
    if (users.length === 0) return store.deleteToolServer(tx, id);
    const named = users.slice(0, MOST_NAMED).map(({ personaId, name }) => `${name} of ${JSON.stringify(personaId)}`);
    const more = users.length > MOST_NAMED ? ', and more' : '';
    throw new KithError('tool_server_in_use', `Delete the actions that use it first: ${named.join(', ')}${more}.`);
  });
}
