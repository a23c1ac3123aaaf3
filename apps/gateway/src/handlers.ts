import type { Caller, Parsed, Result, ROUTES, RouteName } from '@kith/contracts';
import * as engine from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import { describeCaller } from './access/caller.ts';
import { turnFor, withTurnFor } from './access/redaction.ts';
import { type CharacterFiles, MEDIA_TYPES } from './character-files.ts';
import type { RequestContext } from './context.ts';
import { answerFeedback } from './feedback.ts';
import { serveFile } from './files/download.ts';
import { withUpload } from './files/upload.ts';
import { calendarHandlers } from './handlers/calendars.ts';
import { digestHandlers } from './handlers/digests.ts';
import { storyHandlers } from './handlers/stories.ts';
import { toolHandlers } from './handlers/tools.ts';
import { triggerHandlers } from './handlers/triggers.ts';

export interface Input<N extends RouteName> {
  caller: Caller;
  id: string;
  /** The path's parameters other than `id`. */
  params: Record<keyof ((typeof ROUTES)[N] extends { params: infer P } ? P : unknown), string>;
  query: Parsed<N, 'query'>;
  body: (typeof ROUTES)[N] extends { upload: number } ? Uint8Array : Parsed<N, 'body'>;
  /** The versions that `If-Match` allows on a conditional route, or undefined if any will do. */
  ifVersion: number[] | undefined;
  /** The request itself, for a route that streams. */
  http: RequestContext;
}

type Answer<N extends RouteName> =
  Parsed<N, 'response'> extends undefined
    ? unknown
    : Parsed<N, 'response'> | ((typeof ROUTES)[N] extends { download: unknown } ? Response : never);

export type Handlers = { [N in Exclude<RouteName, 'streamEvents'>]: (input: Input<N>) => Promise<Answer<N>> };

const persona = (id: string): engine.Scope => ({ of: 'persona', id });
const conversation = (id: string): engine.Scope => ({ of: 'conversation', id });

const requesterOf = ({ visibility }: Caller): { boundTo: string[] | undefined } => ({ boundTo: visibility.personaIds });

function download(content: string | Uint8Array, mediaType: string): Response {
  return new Response(content, { headers: { 'content-type': mediaType, 'x-content-type-options': 'nosniff' } });
}

/** Maps each route to the engine operation that answers it. */
export function handlersOf(kith: Runtime, files: CharacterFiles): Handlers {
  const { outbound, queues } = kith;

  /** Awaits an operation, then wakes workers for the steps that it made due. It does not wait for the queue. */
  async function wakeAfter<T>(operation: Promise<Result<T>>): Promise<T> {
    const { value, due } = await operation;
    queues.add(due);
    return value;
  }

  const room = (id: string): engine.MemoryScope => ({ of: 'room', id });

  function forget(scope: engine.MemoryScope, { params, query }: Input<'forgetPersonaMemory'>): Promise<unknown> {
    return query.dryRun
      ? engine.previewForgetting(kith, scope, params.memoryId)
      : wakeAfter(engine.forgetMemory(kith, scope, params.memoryId));
  }

  return {
    ...calendarHandlers(kith, wakeAfter),
    createPersona: ({ caller, body }) => wakeAfter(engine.createPersona(kith, body, requesterOf(caller))),
    ...triggerHandlers(kith, wakeAfter),
    listPersonas: ({ query }) => engine.listPersonas(kith, query),
    ...storyHandlers(kith, wakeAfter),
    getPersona: ({ id }) => engine.getPersona(kith, id),
    changePersona: ({ caller, id, body, ifVersion }) =>
      wakeAfter(engine.changePersona(kith, id, body, ifVersion, requesterOf(caller))),
    preparePersona: ({ id }) => wakeAfter(engine.preparePersona(kith, id)),
    deletePersona: ({ id }) => wakeAfter(engine.deletePersona(kith, id)),
    getPersonaAvailability: ({ id, query }) => engine.getAvailability(kith, persona(id), query.at),
    setPersonaAvailability: ({ id, body }) => wakeAfter(engine.setAvailability(kith, persona(id), body)),
    clearPersonaAvailability: ({ id }) => wakeAfter(engine.clearAvailability(kith, persona(id))),
    listPersonaOverrides: ({ id, query }) => engine.listOverrides(kith, persona(id), query),
    addPersonaOverride: ({ id, body }) => wakeAfter(engine.addOverride(kith, persona(id), body)),
    deletePersonaOverride: ({ id, params }) => wakeAfter(engine.removeOverride(kith, persona(id), params.overrideId)),

    previewPersona: ({ caller, id, body }) => engine.previewPersona(kith, id, body, requesterOf(caller)),
    listPersonaVersions: ({ id, query }) => engine.listVersions(kith, id, query),
    getPersonaVersion: ({ id, params, query }) => engine.getVersion(kith, id, Number(params.version), query.against),
    restorePersonaVersion: ({ caller, id, params, ifVersion }) =>
      wakeAfter(engine.restoreVersion(kith, id, Number(params.version), ifVersion, requesterOf(caller))),
    listVariantResults: ({ id }) => engine.listVariantResults(kith, id),
    putPersonaImage: ({ id, body }) => wakeAfter(engine.putImage(kith, id, body)),
    putGalleryPicture: ({ id, params, query, body }) =>
      wakeAfter(engine.putGalleryPicture(kith, id, { name: params.name, ...query }, body)),
    listGallery: ({ id }) => engine.listGallery(kith, id),
    getGalleryPicture: ({ id, params }) =>
      engine.getGalleryPicture(kith, id, params.name).then(({ bytes, mediaType }) => download(bytes, mediaType)),
    deleteGalleryPicture: ({ id, params }) => wakeAfter(engine.deleteGalleryPicture(kith, id, params.name)),
    getPersonaProfile: ({ id }) => engine.getProfile(kith, id),

    giveFeedback: ({ id, body }) => wakeAfter(engine.giveFeedback(kith, id, body)),
    deleteFeedback: ({ id }) => engine.deleteFeedback(kith, id),
    listFeedback: ({ caller, query }) => answerFeedback(kith, caller, query),
    listProposals: ({ id, query }) => engine.listProposals(kith, id, query),
    decideProposal: ({ id, params, body }) => wakeAfter(engine.decideProposal(kith, id, params.proposalId, body)),

    importPersona: async ({ caller, body, query: { replace, ...settings }, ifVersion }) =>
      wakeAfter(
        engine.importPersona(kith, await files.read(body, settings), { replace, ifVersion, ...requesterOf(caller) }),
      ),
    exportPersona: async ({ id, query: { format } }) => {
      const picture = format === 'png' ? await engine.findPicture(kith, id) : null;
      return download(await files.write(await engine.exportPersona(kith, id), format, picture), MEDIA_TYPES[format]);
    },
    getPersonaImage: ({ id }) => engine.getImage(kith, id).then(({ bytes, mediaType }) => download(bytes, mediaType)),
    drawPersonaImage: ({ id }) => wakeAfter(engine.requestPortrait(kith, id)),
    requestPlan: ({ id, body }) => wakeAfter(engine.requestPlan(kith, id, body)),
    listPersonaTasks: ({ id }) => engine.listPersonaTasks(kith, id),
    listSchedule: ({ id, query }) => engine.listSchedule(kith, id, query),
    pruneSchedule: ({ id, query }) => wakeAfter(engine.pruneSchedule(kith, id, { before: query.before, by: 'start' })),
    putDay: ({ id, params, body }) => wakeAfter(engine.editDay(kith, id, params.date, body.blocks)),
    deleteDay: ({ id, params }) => wakeAfter(engine.editDay(kith, id, params.date, null)),
    requestOpener: ({ id, body }) => wakeAfter(engine.requestOpener(kith, id, body)),

    postMessage: ({ body, caller }) => wakeAfter(engine.acceptMessage(kith, body, caller)),
    markUndelivered: ({ id, body, caller }) => wakeAfter(engine.changeMessage(kith, id, body, caller)),
    deleteMessage: ({ id, caller }) => wakeAfter(engine.deleteMessage(kith, id, caller)),
    regenerateTurn: ({ id, body, caller }) => wakeAfter(engine.regenerateTurn(kith, id, body, caller)),
    openConversation: ({ body }) => wakeAfter(engine.openConversation(kith, body)),
    listConversations: ({ query }) => engine.listConversations(kith, query),
    getConversation: async ({ caller, id }) => withTurnFor(caller, await engine.getConversation(kith, id)),
    changeConversation: ({ id, body }) => wakeAfter(engine.changeConversation(kith, id, body)),
    deleteConversation: ({ id }) => engine.deleteConversation(kith, id),
    listMessages: ({ id, query }) => engine.listMessages(kith, id, query),
    sendOperatorMessage: ({ caller, id, body }) => wakeAfter(engine.sendOperatorMessage(kith, id, body, caller)),
    getConversationAvailability: ({ id, query }) => engine.getAvailability(kith, conversation(id), query.at),
    setConversationAvailability: ({ id, body }) => wakeAfter(engine.setAvailability(kith, conversation(id), body)),
    clearConversationAvailability: ({ id }) => wakeAfter(engine.clearAvailability(kith, conversation(id))),
    listConversationOverrides: ({ id, query }) => engine.listOverrides(kith, conversation(id), query),
    addConversationOverride: ({ id, body }) => wakeAfter(engine.addOverride(kith, conversation(id), body)),
    deleteConversationOverride: ({ id, params }) =>
      wakeAfter(engine.removeOverride(kith, conversation(id), params.overrideId)),
    putReaction: ({ caller, id, body }) => wakeAfter(engine.putReaction(kith, caller, id, body)),
    deleteReaction: ({ caller, id, query }) => wakeAfter(engine.deleteReaction(kith, caller, id, query.userId)),
    markConversationRead: ({ id, body }) => wakeAfter(engine.markConversationRead(kith, id, body)),
    markRoomRead: ({ caller, id, body }) => wakeAfter(engine.markRoomRead(kith, caller, id, body)),
    listTurns: ({ query }) => engine.listTurns(kith, query),
    getTurn: ({ caller, id }) => engine.getTurn(kith, id, caller.visibility),
    cancelTurn: ({ caller, id }) => wakeAfter(engine.cancelTurn(kith, id, caller.keyId)),
    retryTurn: ({ id }) => wakeAfter(engine.retryTurn(kith, id)),
    retryTurns: ({ caller }) => wakeAfter(engine.retryTurns(kith, caller.visibility)),

    searchPersonaMemories: ({ id, query }) => wakeAfter(engine.searchMemories(kith, persona(id), query)),
    addPersonaMemory: ({ id, body }) => wakeAfter(engine.addMemory(kith, persona(id), body)),
    changePersonaMemory: ({ id, params, body }) =>
      wakeAfter(engine.changeMemory(kith, persona(id), params.memoryId, body)),
    forgetPersonaMemory: (input) => forget(persona(input.id), input),
    searchConversationMemories: ({ id, query }) => wakeAfter(engine.searchMemories(kith, conversation(id), query)),
    addConversationMemory: ({ id, body }) => wakeAfter(engine.addMemory(kith, conversation(id), body)),
    changeConversationMemory: ({ id, params, body }) =>
      wakeAfter(engine.changeMemory(kith, conversation(id), params.memoryId, body)),
    forgetConversationMemory: (input) => forget(conversation(input.id), input),
    shareMemory: ({ body: { personaIds, ...fact } }) => wakeAfter(engine.shareMemory(kith, personaIds, fact)),
    importHistory: ({ id, body }) => wakeAfter(engine.importHistory(kith, id, body)),
    importChatLog: ({ id, query, body }) =>
      wakeAfter(engine.importChatLog(kith, id, query, (settings) => files.readChatLog(body, settings))),
    requestSleep: ({ id }) => wakeAfter(engine.requestSleep(kith, id)),
    listConversationTasks: ({ id }) => engine.listConversationTasks(kith, id),

    createRoom: ({ caller, body }) => engine.createRoom(kith, body, requesterOf(caller)),
    listRooms: ({ query }) => engine.listRooms(kith, query),
    getRoom: async ({ caller, id }) => {
      const [room, { turns, choosing }] = await Promise.all([
        engine.getRoom(kith, id, caller.visibility.userId),
        engine.currentTurnsIn(kith, id),
      ]);
      return { ...room, choosing, turns: turns.map((turn) => turnFor(caller, turn)) };
    },
    changeRoom: ({ caller, id, body }) => wakeAfter(engine.changeRoom(kith, id, body, requesterOf(caller))),
    deleteRoom: ({ id }) => engine.deleteRoom(kith, id),
    postRoomMessage: ({ caller, id, body }) => wakeAfter(engine.postRoomMessage(kith, id, body, caller)),
    listRoomMessages: ({ id, query }) => engine.listRoomMessages(kith, id, query),
    requestRoomTurn: ({ id, body }) => wakeAfter(engine.requestRoomTurn(kith, id, body)),
    listRoomUsers: ({ id, query }) => engine.listRoomUsers(kith, id, query),
    admitRoomUser: ({ id, params }) => engine.admitRoomUser(kith, id, params.userId),
    dismissRoomUser: ({ id, params }) => engine.dismissRoomUser(kith, id, params.userId),

    searchRoomMemories: ({ id, query }) => wakeAfter(engine.searchMemories(kith, room(id), query)),
    addRoomMemory: ({ id, body }) => wakeAfter(engine.addMemory(kith, room(id), body)),
    changeRoomMemory: ({ id, params, body }) => wakeAfter(engine.changeMemory(kith, room(id), params.memoryId, body)),
    forgetRoomMemory: (input) => forget(room(input.id), input),
    importRoomHistory: ({ id, body }) => wakeAfter(engine.importRoomHistory(kith, id, body)),
    listRoomTasks: async ({ id }) => engine.listSleeps(kith, await engine.requireRoomKey(kith, id)),
    requestRoomSleep: ({ id }) => wakeAfter(engine.requestSleep(kith, id, 'room')),

    uploadFile: ({ http, caller, query }) => withUpload(http, (file) => engine.uploadFile(kith, caller, query, file)),
    getFile: ({ http, caller, id }) => serveFile(kith, http, caller, id),

    createCollection: ({ body }) => engine.createCollection(kith, body),
    listCollections: ({ caller, query }) => engine.listCollections(kith, query, caller.visibility.personaIds),
    getCollection: ({ caller, id }) => engine.getCollection(kith, id, caller.visibility.personaIds),
    deleteCollection: ({ id }) => wakeAfter(engine.deleteCollection(kith, id)),
    searchCollection: ({ id, query }) => wakeAfter(engine.searchCollection(kith, id, query)),
    listDocuments: ({ id, query }) => engine.listDocuments(kith, id, query),
    putDocument: ({ id, params, body }) => wakeAfter(engine.putDocument(kith, id, params.name, body)),
    getDocument: ({ id, params }) => engine.getDocument(kith, id, params.name),
    deleteDocument: ({ id, params }) => wakeAfter(engine.deleteDocument(kith, id, params.name)),

    ...toolHandlers(kith),
    listActions: ({ id, query }) => engine.listActions(kith, id, query),
    putAction: ({ id, params, query, body }) => engine.putAction(kith, outbound, id, params.name, body, query),
    rotateActionSecret: ({ id, params, body }) => engine.rotateActionSecret(kith, id, params.name, body.overlapSeconds),
    deleteAction: ({ id, params }) => engine.deleteAction(kith, id, params.name),
    listActionCalls: ({ caller, query }) => engine.listCalls(kith, caller, query),
    getActionCall: ({ caller, id }) => engine.getCall(kith, caller, id),
    decideActionCall: ({ caller, id, body }) => wakeAfter(engine.decideCall(kith, caller, id, body)),

    exportUser: ({ id }) => engine.exportUser(kith, id),
    eraseUser: ({ id }) => wakeAfter(engine.eraseUser(kith, id)),
    putUser: ({ id, body }) => wakeAfter(engine.putUser(kith, id, body)),
    getUser: ({ id }) => engine.getUser(kith, id),
    listUsage: ({ query }) => engine.listUsage(kith, query),

    createKey: ({ body }) => engine.createKey(kith, body),
    listKeys: ({ query }) => engine.listKeys(kith, query),
    revokeKey: ({ id }) => engine.revokeKey(kith, id),
    createToken: ({ caller, body }) => engine.createToken(kith, caller, body),
    listAudit: ({ query }) => engine.listAudit(kith, query),
    listFlags: ({ query }) => engine.listFlags(kith, query),
    changeFlag: ({ caller, id, body }) => engine.changeFlag(kith, caller, id, body.handled),
    getCaller: async ({ caller }) => describeCaller(caller),
    getFleet: () => engine.getFleet(kith),
    changeFleet: ({ body }) => engine.pauseFleet(kith, body.paused),

    listEvents: ({ query }) => engine.listEvents(kith, query),
    getPersonaCursor: ({ id, params }) => engine.getCursor(kith, persona(id), params.name),
    putPersonaCursor: ({ id, params, body }) => engine.putCursor(kith, persona(id), params.name, body.cursor),
    deletePersonaCursor: ({ id, params }) => engine.deleteCursor(kith, persona(id), params.name),
    getConversationCursor: ({ id, params }) => engine.getCursor(kith, conversation(id), params.name),
    putConversationCursor: ({ id, params, body }) => engine.putCursor(kith, conversation(id), params.name, body.cursor),
    deleteConversationCursor: ({ id, params }) => engine.deleteCursor(kith, conversation(id), params.name),
    getRoomCursor: ({ id, params }) => engine.getCursor(kith, room(id), params.name),
    putRoomCursor: ({ id, params, body }) => engine.putCursor(kith, room(id), params.name, body.cursor),
    deleteRoomCursor: ({ id, params }) => engine.deleteCursor(kith, room(id), params.name),
    ...digestHandlers(kith),
    listLeases: ({ id, query }) => engine.listLeases(kith, id, query),
    takeLease: ({ id, params, body }) => engine.takeLease(kith, id, params.name, body),
    releaseLease: ({ id, params, query }) => engine.releaseLease(kith, id, params.name, query.holder),
    getMessage: ({ id }) => engine.getMessage(kith, id),
    putExternalId: ({ id, params }) => engine.putExternalId(kith, id, params.externalId),
    listExternalIds: ({ id, query }) => engine.listExternalIds(kith, id, query),
    createWebhook: ({ body }) => engine.createWebhook(kith, outbound, body),
    listWebhooks: ({ query }) => engine.listWebhooks(kith, query),
    getWebhook: ({ id }) => engine.getWebhook(kith, id),
    changeWebhook: ({ id, body }) => wakeAfter(engine.changeWebhook(kith, outbound, id, body)),
    deleteWebhook: ({ id }) => engine.deleteWebhook(kith, id),
    rotateWebhookSecret: ({ id, body }) => engine.rotateSecret(kith, id, body.overlapSeconds),
    testWebhook: ({ id }) => wakeAfter(engine.testWebhook(kith, id)),
    listDeliveries: ({ id, query }) => engine.listDeliveries(kith, id, query),
    retryDeliveries: ({ id }) => wakeAfter(engine.retryDeliveries(kith, id)),
    replayDeliveries: ({ id, body }) => engine.replayDeliveries(kith, id, body),
  };
}
