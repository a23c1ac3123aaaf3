import { type Document, LIMITS, type Persona } from '@kith/contracts';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import {
  answer,
  confirm,
  eventually,
  press,
  rowWith,
  sees,
  settled,
  withBrowser,
  withConsole,
  write,
} from './visit.ts';

const site = withConsole();
const visit = withBrowser();

const MARKUP = '<img src=x onerror=alert(1)>';
const TIDES = '# Tides\n\n## Spring tides\n\nSpring tides come at new moon and full moon.';
const LORE = JSON.stringify({ entries: { 0: { key: ['lighthouse'], content: 'The keeper is a smuggler.' } } });

/** Drops files on the page's heading, away from the file picker. A number stands for a file of that many bytes. */
async function drop(page: Page, files: Record<string, string | number>): Promise<void> {
  const dataTransfer = await page.evaluateHandle(`{
    const transfer = new DataTransfer();
    for (const [name, content] of Object.entries(${JSON.stringify(files)}))
      transfer.items.add(new File([typeof content === 'number' ? new Uint8Array(content) : content], name));
    transfer;
  }`);
  await page.getByRole('heading', { level: 1 }).dispatchEvent('drop', { dataTransfer });
}

async function collectionWith(id: string, name: string, content: string): Promise<void> {
  const { api } = site.kith;
  const path = `/v1/collections/${id}/documents/${name}`;
  await api.post('/v1/collections', { id });
  await api.put(path, content);
  await eventually(() => api.get<Document>(path)).toMatchObject({ status: 'ready' });
}

test('files are dropped and searched, a broken replacement leaves the old version, and all is deleted', async () => {
  const page = await site.open('/knowledge');
  await press(page, 'New collection');
  await page.getByLabel('Id', { exact: true }).fill('coast/2');
  await press(page, 'Create');
  await page.getByText('No documents yet').hover();
  await drop(page, {
    'tides.md': TIDES,
    'lore.json': LORE,
    'gulls.txt': `Gulls steal chips. ${MARKUP}`,
    'huge.pdf': LIMITS.fileBytes + 1,
  });
  await sees(page, 'huge.pdf: It is larger than the limit of 20 MB.');
  for (const name of ['tides.md', 'lore.json', 'gulls.txt']) await sees(rowWith(page, name), /^Ready$/);

  const found = page.getByRole('list', { name: 'Passages found' });
  await page.mouse.move(0, 0);
  await page.getByLabel('Search the documents').fill('spring tides');
  await sees(found, 'tides.md · Tides > Spring tides');
  await page.getByLabel('Search the documents').fill('gulls');
  await sees(found, MARKUP);

  const chooser = page.waitForEvent('filechooser');
  await page.getByLabel('Search the documents').press('Tab');
  await page.keyboard.press('Space');
  await (await chooser).setFiles([
    { name: 'lore.json', mimeType: 'application/json', buffer: Buffer.from(LORE.slice(0, 20)) },
    { name: 'gulls.txt', mimeType: 'text/plain', buffer: Buffer.from('Gulls nest on cliffs.') },
  ]);
  expect(await answer(page, 'Replace')).toContain('Replace 2 documents?');
  await sees(rowWith(page, 'lore.json'), /^Failed$/);
  expect(await rowWith(page, 'lore.json').innerText()).toMatch(/JSON.*earlier version.*is still in use/s);
  await sees(found, 'Gulls nest on cliffs.');

  const documents = page.getByRole('region', { name: 'Documents' });
  expect(await confirm(page, 'Delete', rowWith(documents, 'gulls.txt'))).toContain('Delete gulls.txt?');
  await sees(page, 'No passage matches');
  expect(await confirm(page, 'Delete collection')).toContain('with 2 documents');
  await sees(page, 'No collections');
});

test('a persona is given a collection, and its reply names the source', async () => {
  const { api } = site.kith;
  await collectionWith('sea', 'tides.md', TIDES);
  const id = await api.persona({ displayName: 'Ilse' });
  const page = await site.open(`/personas/${id}/settings`);
  await page.getByRole('checkbox', { name: /^sea/ }).check();
  await press(page, 'Save collections');
  await eventually(() => api.get<Persona>(`/v1/personas/${id}`)).toMatchObject({ collections: ['sea'] });

  await page.getByRole('link', { name: 'Versions' }).click();
  await sees(page, /Edited · Collections/);
  await page.getByRole('main').getByRole('link', { name: 'Chat', exact: true }).click();
  await write(page, 'When are spring tides?');
  await page.getByRole('button', { name: /^Why/ }).click();
  const used = page.getByRole('list', { name: 'Passages used' });
  await sees(used, 'Spring tides come at new moon');
  await sees(used, 'tides.md · Tides > Spring tides');
  await used.getByRole('link', { name: 'sea' }).click();

  await sees(page.getByRole('region', { name: 'Personas' }), 'Ilse');
  await press(page, 'Delete collection');
  expect(await answer(page, 'Cancel')).toMatch(/sea is in use.*Ilse/s);
});

test.each(['read', 'bound'])('a %s key searches, and is offered nothing that is refused', async (kind) => {
  const { api } = site.kith;
  const id = `for-${kind}`;
  await collectionWith(id, 'tides.md', TIDES);
  const personaId = await api.persona({ collections: [id] });
  const settings = kind === 'read' ? { role: 'read' } : { role: 'admin', personaIds: [personaId] };
  const { key } = await api.post<{ key: string }>('/v1/keys', settings);
  const page = await visit(`${api.url}/#/knowledge?key=${key}`, { viewport: { width: 360, height: 740 } });
  const changes = page.getByRole('button', { name: /^(New collection|Delete.*|Add documents)$/, disabled: false });
  await settled(page);
  expect(await changes.count()).toBe(0);
  await page.getByRole('link', { name: id }).click();
  await page.getByLabel('Search the documents').fill('moon');
  await sees(page, 'Spring tides come at new moon');
  expect([await changes.count(), await page.getByRole('alert').count()]).toEqual([0, 0]);
});
