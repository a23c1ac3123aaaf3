import type { Caller, RouteName } from '@kith/contracts';

/** Who besides an admin may call a route. */
export interface Rule {
  roles: readonly Caller['role'][];
  /** The route spans personas, so a key that is bound to some of them may not call it. */
  fleetWide?: true;
  /** The route's changes are everyday traffic, and stay out of the audit log. */
  traffic?: true;
}

const ADMIN: Rule = { roles: [] };
const READ: Rule = { roles: ['read'] };
const CHAT: Rule = { roles: ['chat'] };
const KEYS: Rule = { roles: ['chat', 'read'] };
const ANYONE: Rule = { roles: ['chat', 'read', 'user'] };
const TALK: Rule = { roles: ['chat', 'user'], traffic: true };
const FLEET_ADMIN: Rule = { ...ADMIN, fleetWide: true };
const FLEET_READ: Rule = { ...READ, fleetWide: true };

/** Every route has a line here, or the code does not compile. */
export const POLICY: Record<RouteName, Rule> = {
  createPersona: ADMIN,
  importPersona: ADMIN,
  listPersonas: KEYS,
  getPersona: KEYS,
  exportPersona: READ,
  changePersona: ADMIN,
  preparePersona: ADMIN,
  deletePersona: ADMIN,
  previewPersona: { ...ADMIN, traffic: true },
  listPersonaVersions: READ,
  getPersonaVersion: READ,
  restorePersonaVersion: ADMIN,
  listVariantResults: READ,
  listProposals: READ,
  decideProposal: ADMIN,
  getPersonaProfile: ANYONE,
  putPersonaImage: ADMIN,
  getPersonaImage: ANYONE,
  drawPersonaImage: ADMIN,
  getPersonaAvailability: KEYS,
  setPersonaAvailability: ADMIN,
  clearPersonaAvailability: ADMIN,
  listPersonaOverrides: KEYS,
  addPersonaOverride: ADMIN,
  removePersonaOverride: ADMIN,
  listPersonaTasks: KEYS,
  requestPlan: ADMIN,
  listSchedule: KEYS,
  pruneSchedule: ADMIN,
  putDay: ADMIN,
  deleteDay: ADMIN,
  searchPersonaMemories: KEYS,
  addPersonaMemory: ADMIN,
  changePersonaMemory: ADMIN,
  forgetPersonaMemory: ADMIN,
  shareMemory: ADMIN,

  createCollection: FLEET_ADMIN,
  listCollections: READ,
  getCollection: READ,
  deleteCollection: FLEET_ADMIN,
  searchCollection: READ,
  listDocuments: READ,
  putDocument: FLEET_ADMIN,
  getDocument: READ,
  deleteDocument: FLEET_ADMIN,

  postMessage: TALK,
  openConversation: TALK,
  markUndelivered: { ...CHAT, traffic: true },
  listConversations: ANYONE,
  getConversation: ANYONE,
  changeConversation: CHAT,
  deleteConversation: ADMIN,
  listMessages: ANYONE,
  sendOperatorMessage: CHAT,
  importHistory: CHAT,
  requestOpener: { ...CHAT, traffic: true },
  getConversationAvailability: ANYONE,
  setConversationAvailability: CHAT,
  clearConversationAvailability: CHAT,
  listConversationOverrides: KEYS,
  addConversationOverride: CHAT,
  removeConversationOverride: CHAT,
  listConversationTasks: KEYS,
  searchConversationMemories: KEYS,
  addConversationMemory: CHAT,
  changeConversationMemory: CHAT,
  forgetConversationMemory: CHAT,
  requestSleep: { ...CHAT, traffic: true },
  giveFeedback: TALK,
  deleteFeedback: TALK,
  listFeedback: ANYONE,
  listTurns: READ,
  getTurn: READ,
  retryTurns: ADMIN,
  retryTurn: ADMIN,

  listActions: READ,
  putAction: ADMIN,
  rotateActionSecret: ADMIN,
  deleteAction: ADMIN,
  listActionCalls: ANYONE,
  getActionCall: ANYONE,
  // The decision writes its own entry in the audit log.
  decideActionCall: TALK,

  getPersonaCursor: KEYS,
  putPersonaCursor: { ...CHAT, traffic: true },
  deletePersonaCursor: CHAT,
  getConversationCursor: KEYS,
  putConversationCursor: { ...CHAT, traffic: true },
  deleteConversationCursor: CHAT,
  listEvents: ANYONE,
  streamEvents: ANYONE,
  listFlags: READ,
  changeFlag: ADMIN,
  getCaller: ANYONE,
  listUsage: READ,
  createToken: { ...CHAT, traffic: true },

  putUser: { ...CHAT, fleetWide: true, traffic: true },
  getUser: { ...KEYS, fleetWide: true },
  exportUser: FLEET_ADMIN,
  eraseUser: FLEET_ADMIN,
  createWebhook: FLEET_ADMIN,
  listWebhooks: FLEET_READ,
  getWebhook: FLEET_READ,
  changeWebhook: FLEET_ADMIN,
  deleteWebhook: FLEET_ADMIN,
  rotateWebhookSecret: FLEET_ADMIN,
  testWebhook: FLEET_ADMIN,
  listDeliveries: FLEET_READ,
  retryDeliveries: FLEET_ADMIN,
  replayDeliveries: FLEET_ADMIN,
  createKey: FLEET_ADMIN,
  listKeys: FLEET_ADMIN,
  revokeKey: FLEET_ADMIN,
  listAudit: FLEET_ADMIN,
  getFleet: FLEET_READ,
  changeFleet: FLEET_ADMIN,
};
