// Reads from the API what a run has left, into the journal.
import type { ActionCall, KithEvent, Message } from '@kith/contracts';
import type { Api } from '@kith/fixtures/api';
import { download } from '@kith/fixtures/files';
import type { Client } from './client.ts';
import { sha256 } from './media.ts';
import { type Chat, villageOf } from './names.ts';
import { dataOf } from './rules/events.ts';
import { occurrencesOf } from './triggers.ts';

async function hashOf(api: Api, fileId: string): Promise<string | null> {
  const { status, bytes } = await download(api, fileId);
  if (status !== 200 && status !== 404) throw new Error(`The file ${fileId} was answered with ${status}: ${bytes}`);
  return status === 200 ? sha256(bytes) : null;
}

async function gatherVillage(client: Client, village: string, chatPaths: string[]): Promise<void> {
  const { journal } = client.stage;
  const { accepted, booked, delivered } = journal.read(village);
  const fileIds = new Set([
    ...accepted.flatMap(({ file }) => file?.id ?? []),
    ...dataOf(delivered, 'message.sent').flatMap(({ attachments = [] }) =>
      attachments.flatMap(({ fileId }) => fileId ?? []),
    ),
  ]);
  await Promise.all([
    ...chatPaths.map(async (path) => {
      const messages = await client.all<Message>(`${path}/messages`);
      journal.add(village, 'histories', { chatId: path.split('/').at(-1) as string, messages });
    }),
    ...booked.map(async (trigger) => {
      for (const last of await occurrencesOf(client, trigger)) journal.add(village, 'occurrences', last);
    }),
    ...[...fileIds].map(async (fileId) =>
      journal.add(village, 'downloads', { fileId, sha256: await hashOf(client.gateways[0] as Api, fileId) }),
    ),
  ]);
}

export async function gather(client: Client): Promise<void> {
  const { journal } = client.stage;
  for await (const event of client.each<KithEvent>('/v1/events'))
    journal.add(villageOf(event.data as Chat), 'log', event);
  for await (const call of client.each<ActionCall>('/v1/action-calls')) journal.add(villageOf(call), 'calls', call);
  const chatPaths = new Map<string, string[]>();
  for (const list of ['/v1/conversations', '/v1/rooms'])
    for await (const { id, personaId = id } of client.each<{ id: string; personaId?: string }>(list)) {
      const village = villageOf({ personaId });
      chatPaths.set(village, [...(chatPaths.get(village) ?? []), `${list}/${id}`]);
    }
  for (const village of journal.villages()) await gatherVillage(client, village, chatPaths.get(village) ?? []);
}
