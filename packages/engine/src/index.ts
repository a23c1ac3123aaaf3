export { decideCall, getCall, listCalls } from './actions/calls.ts';
export { deleteAction, listActions, putAction, rotateActionSecret } from './actions/definitions.ts';
export { actionSteps } from './actions/run.ts';
export type { PastLine } from './alone/history.ts';
export * from './alone/life.ts';
export { sleepAlone } from './alone/sleep.ts';
export {
  changeConversation,
  deleteConversation,
  getConversation,
  listConversations,
  openConversation,
} from './conversation/conversations.ts';
export { listMessages, markUndelivered, sendOperatorMessage } from './conversation/messages.ts';
export * from './cursors.ts';
export { type Engine, observe } from './engine.ts';
export * from './events.ts';
export { forgetMemory } from './memory/forget.ts';
export { importHistory } from './memory/history.ts';
export { addMemory, searchMemories, shareMemory } from './memory/memories.ts';
export { requestSleep } from './memory/sleep.ts';
export { MIGRATION_TOOLS } from './migration-tools.ts';
export { listUsage } from './models/usage.ts';
export { requestOpener } from './openers/request.ts';
export * from './operations/fleet.ts';
export * from './operations/keys.ts';
export {
  clearAvailability,
  getAvailability,
  listOverrides,
  type Scope,
  setAvailability,
} from './persona/availability.ts';
export * from './persona/files.ts';
export * from './persona/personas.ts';
export { getImage, requestPortrait } from './persona/portrait.ts';
export { findCrisis } from './safety/phrases.ts';
export { editDay, listSchedule, pruneSchedule } from './schedule/days.ts';
export { requestPlan } from './schedule/orders.ts';
export type { Handlers } from './steps/handler.ts';
export * from './steps/handlers.ts';
export * from './steps/jump.ts';
export * from './steps/runner.ts';
export { acceptMessage } from './turn/accept.ts';
export * from './turn/alone.ts';
export * from './turn/turns.ts';
export * from './users.ts';
export { webhookSteps } from './webhooks/deliver.ts';
export * from './webhooks/endpoints.ts';
