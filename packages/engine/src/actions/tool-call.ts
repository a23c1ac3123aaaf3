// Makes one try of a call that goes to a tool server or to the web search.
import { clipped } from '@kith/brain';
import { type Metadata, type Outbound, SECOND } from '@kith/contracts';
import * as store from '@kith/store';
import { audienceOf } from '../conversation/audience.ts';
import { withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { ToolFailure } from '../tools/failure.ts';
import { MOST_KEPT, resultText } from '../tools/result.ts';
import { CLOSING_MS, withSession } from '../tools/session.ts';
import { searchWeb } from '../tools/web-search.ts';
import { placeOf } from './calls.ts';
import type { Ending } from './record.ts';

export interface Try {
  ending: Ending;
  mayRetry: boolean;
  /** This job is the one that sent a call which may not be repeated. */
  sentOnce: boolean;
}

/** The job that sent a call has this long after its time limit to record the answer. */
const GRACE = CLOSING_MS + 10 * SECOND;

export const uncertain = (why: string): Ending => ({
  status: 'failed',
  error: `${why}. It may have taken effect, and is not tried again.`,
});

/** Records the try before it is sent, so that no other job sends it, whatever becomes of this one. */
async function claim(engine: Engine, call: store.CallRow, timeoutMs: number): Promise<boolean> {
  const claimed = await withConversationIfExists(engine, call.conversationId, ({ tx, now }) =>
    store.markCallSent(tx, call.id, now + timeoutMs + GRACE),
  );
  return claimed?.value === true;
}

function metaOf(call: store.ListedCall): Metadata {
  const fields = { callId: call.id, personaId: call.personaId, ...placeOf(call) };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [`kith/${name}`, value]));
}

/** Ends a try that changed nothing. It has a result, since the model takes a failure without one as uncertain. */
const harmless = ({ message, isTransient }: ToolFailure): Try => ({
  ending: { status: 'failed', error: message, result: 'The service could not be used, and nothing was done.' },
  mayRetry: isTransient,
  sentOnce: false,
});

function asFailure(error: unknown): ToolFailure {
  if (error instanceof ToolFailure) return error;
  throw error;
}

async function callTool(
  engine: Engine,
  outbound: Outbound,
  call: store.ListedCall,
  { toolServerId, toolName, parameters, safeToRepeat, timeoutSeconds }: store.ActionRow,
): Promise<Try> {
  const server = await store.findToolServer(engine.db, toolServerId ?? '');
  if (!server) return harmless(new ToolFailure('The tool server was deleted'));
  const [name, timeoutMs] = [toolName ?? '', timeoutSeconds * SECOND];
  // Given the tool's definition, the SDK neither lists the tools nor sends the call a second time.
  const toolDefinition = { name, inputSchema: { ...parameters, type: 'object' as const } };
  const params = { name, arguments: call.arguments, _meta: metaOf(call) };
  let sent = false;
  const answer = await withSession(outbound, server, timeoutMs, async (ask) => {
    if (!safeToRepeat && !(await claim(engine, call, timeoutMs))) throw new ToolFailure('Another job has the call');
    sent = true;
    return ask((client, options) => client.callTool(params, { ...options, toolDefinition }));
  }).catch(asFailure);

  const ended = (ending: Ending, mayRetry = false): Try => ({ ending, mayRetry, sentOnce: sent && !safeToRepeat });
  if (!(answer instanceof ToolFailure)) {
    // A story's conditions read paths, so no text may stand beside the JSON.
    const isJsonOnly = call.runId !== null && answer.structuredContent !== undefined;
    const result = resultText(isJsonOnly ? { ...answer, content: [] } : answer, server);
    return ended(
      answer.isError
        ? { status: 'failed', error: 'The tool reported an error', result }
        : { status: 'succeeded', result },
    );
  }
  const { message: error, isRefusal, isTransient } = answer;
  // An earlier try of a call that is safe to repeat may have arrived.
  if (!sent && !(safeToRepeat && call.attempts > 0)) return harmless(answer);
  if (sent && isRefusal) return ended({ status: 'failed', error, result: error });
  return safeToRepeat ? ended({ status: 'failed', error }, isTransient) : ended(uncertain(error));
}

async function callSearch(
  { db, config }: Engine,
  outbound: Outbound,
  call: store.ListedCall,
  { timeoutSeconds }: store.ActionRow,
  chat: store.Snapshot,
): Promise<Try> {
  const user = call.userId === null ? chat.user : await store.findUser(db, call.userId);
  const hits = await searchWeb(outbound, config.searxngUrl, {
    query: String(call.arguments.query),
    locale: user?.locale ?? chat.persona.locale,
    hasMinor: audienceOf(chat).hasMinor,
    timeoutMs: timeoutSeconds * SECOND,
  }).catch(asFailure);
  if (hits instanceof ToolFailure) return harmless(hits);
  const result = hits.length > 0 ? clipped(JSON.stringify(hits), MOST_KEPT) : 'Nothing was found.';
  return { ending: { status: 'succeeded', result }, mayRetry: false, sentOnce: false };
}

/** Tries a call of an action that has no URL. Of the built-in actions, only `web_search` runs in a step. */
export function tryTool(
  engine: Engine,
  outbound: Outbound,
  call: store.ListedCall,
  action: store.ActionRow,
  chat: store.Snapshot,
): Promise<Try> {
  return action.toolName ? callTool(engine, outbound, call, action) : callSearch(engine, outbound, call, action, chat);
}
