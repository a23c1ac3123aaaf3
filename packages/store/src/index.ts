export * from './access.ts';
export * from './action-calls.ts';
export * from './actions.ts';
export * from './audit.ts';
export * from './backlogs.ts';
export * from './blank-chat.ts';
export * from './calendar-events.ts';
export * from './calendars.ts';
export * from './clocks.ts';
export * from './collections.ts';
export * from './conversations.ts';
export * from './cues.ts';
export * from './cursors.ts';
export type { Database, Queries, Sql, Transaction } from './database/database.ts';
export { mergeableRead } from './database/mergeable.ts';
export * from './deliveries.ts';
export * from './digest-mails.ts';
export * from './digests.ts';
export * from './documents.ts';
export * from './draft-notes.ts';
export {
  createDatabase,
  DatabaseLimitReached,
  DatabaseUnavailable,
  isPooled,
  openEmbedded,
  openPostgres,
  type Pool,
  waitForPostgres,
} from './driver/index.ts';
export * from './edits.ts';
export * from './endpoints.ts';
export * from './events.ts';
export * from './external-ids.ts';
export * from './feedback.ts';
export * from './feedback-notes.ts';
export * from './file-uses.ts';
export * from './files.ts';
export * from './flags.ts';
export * from './fleet.ts';
export * from './gallery.ts';
export * from './helplines.ts';
export * from './history.ts';
export * from './images.ts';
export * from './inline.ts';
export * from './judged-messages.ts';
export * from './leases.ts';
export * from './lives.ts';
export * from './messages.ts';
export { inspectDatabase, migrate } from './migrations/migrate.ts';
export type { MigrationTools } from './migrations/migration.ts';
export * from './participants.ts';
export * from './perceived.ts';
export * from './personas.ts';
export * from './plans.ts';
export * from './privileges.ts';
export * from './proposals.ts';
export * from './reactions.ts';
export * from './regenerating.ts';
export * from './retention.ts';
export * from './retired-events.ts';
export * from './retired-work.ts';
export * from './room-access.ts';
export * from './room-care.ts';
export * from './room-erasure.ts';
export * from './room-events.ts';
export * from './room-lines.ts';
export * from './room-memory.ts';
export * from './room-notices.ts';
export { loadSeats, type Room, type RoomVisit } from './room-snapshots.ts';
export { stateSchemasOf } from './room-state.ts';
export * from './room-turns.ts';
export * from './room-users.ts';
export * from './room-voices.ts';
export * from './rooms.ts';
export * from './seats.ts';
export * from './shown-turns.ts';
export * from './slots.ts';
export * from './snapshots.ts';
export * from './steps.ts';
export * from './stories.ts';
export * from './story-runs.ts';
export * from './tasks.ts';
export * from './tool-servers.ts';
export * from './traces.ts';
export * from './transfer.ts';
export * from './trigger-chats.ts';
export * from './trigger-passes.ts';
export * from './trigger-zones.ts';
export * from './triggers.ts';
export * from './turns.ts';
export { countUnread, lastReadMessageId } from './unread.ts';
export * from './unsent-files.ts';
export * from './unsettled.ts';
export * from './usage.ts';
export * from './users.ts';
export * from './variants.ts';
export * from './versions.ts';
export * from './waits.ts';
