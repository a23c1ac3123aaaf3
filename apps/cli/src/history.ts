import { ChatLogQuery, HOUR, parseRequest } from '@kith/contracts';
import { readInput } from './files.ts';
import type { Session } from './session.ts';

interface ImportOptions {
  user: string;
  timezone?: string;
  character?: string;
  hidden?: boolean;
}

export async function importLog(
  { kith, print, note }: Session,
  personaId: string,
  path: string,
  { user: userId, hidden, ...options }: ImportOptions,
): Promise<void> {
  const query = { ...options, hidden: hidden ? 'true' : undefined };
  parseRequest(ChatLogQuery, query);
  const body = readInput(path);
  const { id } = await kith.request('post', '/v1/conversations', { body: { personaId, userId } });
  const result = await kith.request('post', '/v1/conversations/{id}/history/import', {
    id,
    query,
    body,
    timeoutMs: HOUR,
  });
  for (const warning of result.warnings) note(`${path}: ${warning}`);
  print(
    { conversationId: id, ...result },
    `Messages imported into ${id}: ${result.imported}. Already there: ${result.skipped}.`,
  );
}
