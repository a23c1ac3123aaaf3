export { RERANKED } from '@kith/memory';
export { decideCall, getCall, listCalls } from './actions/calls.ts';
export { deleteAction, listActions, putAction, rotateActionSecret } from './actions/definitions.ts';
export { actionSteps } from './actions/run.ts';
export {
  addOverride,
  clearAvailability,
  getAvailability,
  listOverrides,
  removeOverride,
  setAvailability,
} from './api/availability.ts';
export { cancelTurn } from './api/cancel-turn.ts';
export {
  changeConversation,
  deleteConversation,
  getConversation,
  listConversations,
  openConversation,
} from './api/conversations.ts';
export * from './api/cursors.ts';
export * from './api/events.ts';
export * from './api/external-ids.ts';
export * from './api/fleet.ts';
export * from './api/keys.ts';
export * from './api/leases.ts';
export { changeMessage, listMessages, sendOperatorMessage } from './api/messages.ts';
export * from './api/personas.ts';
export * from './api/profile.ts';
export * from './api/retries.ts';
export * from './api/tasks.ts';
export { currentTurnsIn, getTurn, listTurns } from './api/turns.ts';
export * from './api/users.ts';
export * from './api/variants.ts';
export * from './authoring/files.ts';
export * from './authoring/personas.ts';
export * from './authoring/preview.ts';
export * from './authoring/versions.ts';
export {
  deletePersonaCalendar,
  getPersonaCalendar,
  putPersonaCalendar,
  refreshPersonaCalendar,
} from './calendars/of-persona.ts';
export { deleteUserCalendar, getUserCalendar, putUserCalendar, refreshUserCalendar } from './calendars/of-user.ts';
export { calendarSteps } from './calendars/step.ts';
export { isSubscribed, setSubscribed } from './digests/recipients.ts';
export { listDigests } from './digests/shown.ts';
export { checkSmtp } from './digests/smtp.ts';
export { deleteMessage } from './edits/delete.ts';
export * from './edits/reactions.ts';
export { regenerateTurn } from './edits/regenerate.ts';
export * from './edits/unread.ts';
export { type Engine, observe } from './engine.ts';
export * from './feedback/feedback.ts';
export * from './feedback/pairs.ts';
export * from './feedback/proposals.ts';
export type { ByteRange } from './files/byte-store.ts';
export { getFile, streamFile } from './files/read.ts';
export { checkBucket } from './files/stores.ts';
export { type Upload, uploadFile } from './files/upload.ts';
export type { PastLine } from './inline/history.ts';
export * from './inline/life.ts';
export { sleepInline } from './inline/sleep.ts';
export * from './inline/turn.ts';
export { createCollection, deleteCollection, getCollection, listCollections } from './knowledge/collections.ts';
export * from './knowledge/documents.ts';
export * from './knowledge/search.ts';
export * from './media/gallery.ts';
export { changeMemory } from './memory/change.ts';
export { importChatLog } from './memory/chat-log.ts';
export { forgetMemory, previewForgetting } from './memory/forget.ts';
export { importHistory } from './memory/history.ts';
export { addMemory, searchMemories, shareMemory } from './memory/memories.ts';
export { importRoomHistory } from './memory/room-history.ts';
export type { MemoryScope } from './memory/scope.ts';
export { requestSleep } from './memory/sleep.ts';
export { MIGRATION_TOOLS } from './migration-tools.ts';
export { listUsage } from './models/usage.ts';
export { requestOpener } from './openers/request.ts';
export { withVariant } from './persona/character.ts';
export * from './persona/picture.ts';
export { getImage, requestPortrait } from './persona/portrait.ts';
export type { Scope } from './persona/scope.ts';
export { postRoomMessage } from './rooms/accept.ts';
export { requireRoomKey } from './rooms/lock.ts';
export { listRoomMessages } from './rooms/messages.ts';
export * from './rooms/rooms.ts';
export * from './rooms/turns.ts';
export * from './rooms/users.ts';
export { changeFlag, listFlags } from './safety/flags.ts';
export { findCrisis } from './safety/phrases.ts';
export { editDay, listSchedule, pruneSchedule } from './schedule/days.ts';
export { requestPlan } from './schedule/orders.ts';
export type { Handlers } from './step.ts';
export * from './steps/handlers.ts';
export * from './steps/jump.ts';
export * from './steps/runner.ts';
export { cancelStoryRun, getStoryRun, listStoryRuns } from './stories/runs.ts';
export { startStoryRun } from './stories/start.ts';
export * from './stories/stories.ts';
export { listTools } from './tools/catalog.ts';
export * from './tools/servers.ts';
export { searchWeb } from './tools/web-search.ts';
export { getTrigger, listTriggerOccurrences, listTriggers } from './triggers/shown.ts';
export { changeTrigger, createTrigger, deleteTrigger } from './triggers/triggers.ts';
export { acceptMessage } from './turn/accept.ts';
export { webhookSteps } from './webhooks/deliver.ts';
export * from './webhooks/endpoints.ts';
