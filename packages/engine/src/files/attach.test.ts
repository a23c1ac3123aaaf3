import type { Message } from '@kith/contracts';
import { discardDeleted, download, noise, upload } from '@kith/fixtures/files';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

test('a file is attached, read back whole, and deleted with its conversation', async () => {
  const { api } = world;
  const bytes = noise(700_000);
  const { id: fileId } = await upload(api, bytes, { name: 'data.bin' });
  const { conversationId } = await api.say(await api.persona(), '', { attachments: [{ fileId }] });
  const [message] = await api.all<Message>(`/v1/conversations/${conversationId}/messages`);
  expect(message?.attachments).toMatchObject([
    { type: 'document', fileId, mediaType: 'application/octet-stream', size: 700_000, name: 'data.bin' },
  ]);
  expect((await download(api, fileId)).bytes.equals(bytes)).toBe(true);

  await api.delete(`/v1/conversations/${conversationId}`);
  expect((await download(api, fileId)).status).toBe(404);
  await discardDeleted(world);
  expect(await world.db.query('select from files union all select from file_parts')).toEqual([]);
});
