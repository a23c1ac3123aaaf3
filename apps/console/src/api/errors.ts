import { KithApiError } from '@kith/client';
import type { FieldError, ProblemCode } from '@kith/contracts';
import { PURPOSES, spelled } from '../ui/wording.ts';

export const hasCode = (error: unknown, code: ProblemCode | 'unreachable'): boolean =>
  error instanceof KithApiError && error.code === code;

/** The API's own words name routes and fields. These are for someone who sees only the console. */
const PROBLEMS: Partial<Record<ProblemCode | 'unreachable', string>> = {
  unreachable: 'Kith cannot be reached. Check that it is running.',
  timeout: 'Kith is not answering.',
  forbidden: 'Your key may not do this. Sign in with an admin key.',
  version_conflict: 'Someone else changed this persona a moment ago. Check their change, then save again.',
  already_decided: 'This no longer waits: someone has decided it, or it has expired.',
  turn_not_retryable: 'This reply needs no retry. It was retried already, or a later reply took its messages.',
  webhook_disabled: 'This endpoint is disabled. Enable it first.',
  action_exists: 'An action with this name exists. Edit that one, or choose another name.',
  persona_exists: 'A persona with this id exists. Choose another id, or leave it empty.',
  collection_exists: 'A collection with this id exists. Choose another id.',
  collection_in_use: 'A persona or a room draws on this collection. Untick it in their settings first.',
  collection_not_found: 'This collection has been deleted, or your key does not reach it.',
  document_not_found: 'This document has been deleted already.',
  already_prepared: 'This persona is prepared already.',
  fact_from_seed: "This fact comes from the persona's seed. To change it, edit the seed in the Studio.",
  purpose_off: 'The model for this is switched off. Choose one under Settings.',
  conversation_not_found: 'This conversation has been deleted, or your key does not reach it.',
  room_exists: 'A room with this id exists. Choose another id, or leave it empty.',
  room_not_found: 'This room has been deleted, or your key does not reach all its personas.',
  story_not_found: 'This story has been deleted.',
  memory_not_found: 'This memory has been forgotten already.',
  fact_superseded: 'A newer fact has taken the place of this one. Edit that instead.',
  override_not_found: 'This override has ended or has been removed.',
  webhook_not_found: 'This endpoint has been deleted.',
  message_not_found: 'This message has been deleted, or your key does not reach it.',
  file_not_found: 'This file is no longer kept, or your key does not reach it.',
  file_of_another_user: 'Another user has sent this file. Attach it again.',
  file_store_unavailable: 'The store of files is not answering. Try again in a moment.',
  picture_not_found: 'This picture has been removed already.',
  gallery_full: 'The gallery is full. Remove a picture first.',
  invalid_cursor: 'This page of the list does not exist. Go to the previous one.',
};

const FIELDS: Record<string, string> = {
  ...PURPOSES,
  displayName: 'Name',
  postHistory: 'After the chat',
  topP: 'Top P',
  timezone: 'Time zone',
  locale: 'Language',
  url: 'URL',
  parameters: 'Arguments',
  personaIds: 'Personas',
  repliesPerMinute: 'Replies a minute',
  respond: 'Who answers',
  requestsPerMinute: 'Requests a minute',
};

/** Names a field as its form does. `routine.2.start` becomes "Routine, row 3, Start". */
export const fieldName = (path: string): string =>
  path
    .split('.')
    .map((part) => (/^\d+$/.test(part) ? `row ${Number(part) + 1}` : (FIELDS[part] ?? spelled(part))))
    .join(', ');

function fieldError({ path, message }: FieldError): string {
  const plain = message.replace(/`(\w+)`/g, (_, name: string) => `“${fieldName(name)}”`);
  return path ? `${fieldName(path)}: ${plain}` : plain;
}

/** Describes a failure for the operator. */
export function explain(error: unknown): string {
  if (!(error instanceof KithApiError)) return error instanceof Error ? error.message : String(error);
  return PROBLEMS[error.code as ProblemCode] ?? (error.errors.map(fieldError).join('\n') || error.message);
}
