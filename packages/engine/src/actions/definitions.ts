import { randomUUID } from 'node:crypto';
import { BUILT_INS, isBuiltIn } from '@kith/brain';
import {
  type Action,
  type ActionSettings,
  type ActionWithSecret,
  BUILT_IN_ACTIONS,
  type FieldError,
  fieldErrors,
  found,
  invalidRequest,
  KithError,
  LIMITS,
  type Metadata,
  type Outbound,
  type Page,
} from '@kith/contracts';
import * as store from '@kith/store';
import { z } from 'zod';
import type { Engine } from '../engine.ts';
import { faultInSchema } from '../json-schema/schema.ts';
import { type PageQuery, readCursor, toPage } from '../paging.ts';
import { requirePersona, withPersona } from '../persona/lock.ts';
import { copyTool } from '../tools/catalog.ts';
import { WEB_SEARCH } from '../tools/web-search.ts';
import { unmasked } from '../webhooks/masked-url.ts';
import { newSecret, rotated, withoutPassword } from '../webhooks/signing.ts';

export type Offer = store.ActionOffer & { description: string; parameters: Metadata };

export const ACTION_DEFAULTS = { approval: 'none', expirySeconds: 86_400, timeoutSeconds: 10 } as const;
const NO_PARAMETERS = { type: 'object', properties: {}, additionalProperties: false };

/** Fills in the description and parameters of a built-in action, where the operator gave none. */
export function toOffer(action: store.ActionOffer): Offer {
  const own = isBuiltIn(action.name) ? BUILT_INS[action.name] : undefined;
  return {
    ...action,
    description: action.description ?? own?.description ?? '',
    parameters: action.parameters ?? own?.parameters ?? NO_PARAMETERS,
  };
}

function toAction(row: store.ActionRow): Action {
  const { name, description, parameters, approval, expirySeconds } = toOffer(row);
  const url = row.url && withoutPassword(row.url);
  const { timeoutSeconds, toolServerId: server, toolName, safeToRepeat } = row;
  const ofTool = server && toolName && { tool: { server, name: toolName }, safeToRepeat: safeToRepeat === true };
  return { name, description, parameters, url, approval, expirySeconds, timeoutSeconds, ...ofTool };
}

function faultsOfBuiltIn(name: string, { description: _, ...rest }: ActionSettings): FieldError[] {
  if (!BUILT_IN_ACTIONS.some((each) => each === name))
    return [{ path: 'name', message: 'Kith offers this one by itself. Choose another name' }];
  return Object.keys(rest).map((path) => ({ path, message: `${name} is built in, and takes only a description` }));
}

async function faultsOfOwn(
  outbound: Outbound,
  { description, url, parameters, safeToRepeat }: ActionSettings,
): Promise<FieldError[]> {
  const required = `Required, unless the action is one of ${BUILT_IN_ACTIONS.join(', ')}`;
  const faults = {
    description: description ? null : required,
    url: url ? outbound.refusal(url) : required,
    parameters: parameters && (await faultInSchema(parameters)),
    safeToRepeat: safeToRepeat === undefined ? null : 'Only for a tool',
  };
  return fieldErrors(faults);
}

/** Checks an action's settings, and fills in what comes from its tool or from the web search. */
async function completed(
  engine: Engine,
  outbound: Outbound,
  personaId: string,
  name: string,
  given: ActionSettings,
): Promise<ActionSettings> {
  if (given.tool && !isBuiltIn(name)) {
    const before = await store.findAction(engine.db, (await requirePersona(engine, personaId)).key, name);
    return copyTool(engine, outbound, given.tool, given, before);
  }
  // With a URL, `web_search` is the operator's own action, as it was before Kith had one of that name.
  const isSearch = name === 'web_search' && !given.url;
  const faults = isBuiltIn(name) || isSearch ? faultsOfBuiltIn(name, given) : await faultsOfOwn(outbound, given);
  if (isSearch && !engine.config.searxngUrl)
    faults.push({ path: 'name', message: 'web_search needs a SearXNG. Set KITH_SEARXNG_URL to its address' });
  if (faults.length > 0) throw invalidRequest(faults);
  return isSearch ? { ...WEB_SEARCH, ...given } : given;
}

/** Adds or replaces a persona's action. A replaced action keeps its secret, and a password that is sent back masked. */
export async function putAction(
  engine: Engine,
  outbound: Outbound,
  personaId: string,
  name: string,
  given: ActionSettings,
  { replace }: { replace: boolean },
): Promise<ActionWithSecret> {
  const { tool, ...settings } = await completed(engine, outbound, personaId, name, given);
  const { value } = await withPersona(engine, personaId, async ({ tx, persona, now }) => {
    const all = await store.actionsOf(tx, persona.key);
    const before = all.find((action) => action.name === name);
    if (before && !replace)
      throw new KithError('action_exists', `The persona has an action with the name ${JSON.stringify(name)}.`);
    const url = settings.url ? unmasked(settings.url, before?.url) : null;
    if (!before && all.length >= LIMITS.actions)
      throw invalidRequest([{ path: 'name', message: `Too many: the limit is ${LIMITS.actions} actions a persona` }]);
    if (tool) found(await store.lockToolServer(tx, tool.server), 'tool_server', tool.server);
    const target = { toolServerId: tool?.server ?? null, toolName: tool?.name ?? null };
    // A call that waits for one tool must not be sent to another, so a change of tool makes a new action.
    const isSame = before?.toolServerId === target.toolServerId && before.toolName === target.toolName;
    if (before && !isSame) await store.deleteAction(tx, persona.key, name, now);
    const { secret = url && newSecret(), oldSecret = null, oldSecretUntil = null } = url && before?.url ? before : {};
    const unset = { description: null, parameters: null, safeToRepeat: null };
    const row = {
      id: isSame ? before.id : randomUUID(),
      ...target,
      name,
      ...unset,
      ...ACTION_DEFAULTS,
      ...settings,
      url,
      secret,
      oldSecret,
      oldSecretUntil,
    } as store.ActionRow;
    await store.saveAction(tx, persona.key, row);
    return { ...toAction(row), secret };
  });
  return value;
}

export async function listActions(
  engine: Engine,
  personaId: string,
  { cursor, limit }: PageQuery,
): Promise<Page<Action>> {
  const after = readCursor(cursor, z.string()) ?? '';
  const all = await store.actionsOf(engine.db, (await requirePersona(engine, personaId)).key);
  return toPage(
    all.filter(({ name }) => name > after),
    limit,
    ({ name }) => name,
    toAction,
  );
}

export async function rotateActionSecret(
  engine: Engine,
  personaId: string,
  name: string,
  overlapSeconds: number,
): Promise<ActionWithSecret> {
  const { value } = await withPersona(engine, personaId, async ({ tx, persona, now }) => {
    const row = found(await store.findAction(tx, persona.key, name), 'action', name);
    if (!row.secret)
      throw invalidRequest([
        { path: 'name', message: `${row.toolName ? 'A tool' : 'A built-in action'} has no secret` },
      ]);
    const secrets = rotated(row.secret, now, overlapSeconds);
    await store.saveAction(tx, persona.key, { ...row, ...secrets });
    return { ...toAction(row), secret: secrets.secret };
  });
  return value;
}

export async function deleteAction(engine: Engine, personaId: string, name: string): Promise<void> {
  await withPersona(engine, personaId, async ({ tx, persona, now }) => {
    found((await store.deleteAction(tx, persona.key, name, now)) || null, 'action', name);
  });
}
