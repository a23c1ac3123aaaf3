// Times the console's fleet page over 10,000 personas, from an action until its result is on the page.

import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { chromium } from 'playwright-core';
import { CHROMIUM } from './chromium.ts';

const PERSONAS = 10_000;
const WRITERS = 8;
const ROUNDS = 7;

const times = new Map<string, number[]>();

const kith = await Installation.launch({ mode: 'postgres', roles: ['gateway'] });
const browser = await chromium.launch({ executablePath: CHROMIUM });
try {
  const create = (index: number): Promise<string> =>
    kith.api.persona({ id: `p${index}`, displayName: `Persona ${index}`, routine: null });
  let made = 0;
  await Promise.all(
    Array.from({ length: WRITERS }, async () => {
      while (made < PERSONAS - 1) await create(made++);
    }),
  );
  await create(made);

  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage();
    const time = async (name: string, act: () => Promise<unknown>, shown: string): Promise<void> => {
      const started = performance.now();
      await act();
      await page.waitForFunction((selector) => Reflect.get(globalThis, 'document').querySelector(selector), shown);
      times.set(name, [...(times.get(name) ?? []), performance.now() - started]);
    };
    await time('open', () => page.goto(`${kith.api.url}/#/personas?key=${TEST_KEY}`), '.personas');
    await time('next page', () => page.getByText('Next').dispatchEvent('click'), '[href="#/personas/p36"]');
    await time('search', () => page.getByRole('searchbox').fill(`Persona ${made}`), `[href="#/personas/p${made}"]`);
    await page.close();
  }
  for (const [name, all] of times)
    console.log(`${name}: median ${Math.round(all.toSorted((a, b) => a - b)[ROUNDS >> 1] ?? 0)} ms`);
} finally {
  await browser.close();
  await kith.remove();
}
