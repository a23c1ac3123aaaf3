import type { Role } from '@kith/contracts';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation, type Options } from '@kith/fixtures/installation';
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { CHROMIUM } from './chromium.ts';

/** Only reached when a test is failing. */
const PATIENCE_MS = 45_000;

/**
 * Gives the file's tests a browser. Each visit has a fresh profile, and fails its test on a script error, a CSP violation,
 * or a request to an origin that is neither the page's nor one of `others`.
 */
export function withBrowser(others: string[] = []): (url: string, options?: BrowserContextOptions) => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--use-fake-device-for-media-stream'] });
  });
  afterAll(() => browser?.close());

  return async (url, options) => {
    const page = await browser.newPage({ locale: 'en-GB', timezoneId: 'UTC', ...options });
    const faults: string[] = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on(
      'console',
      (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      'request',
      (request) =>
        ![new URL(url).origin, ...others].includes(new URL(request.url()).origin) && faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export interface Site {
  readonly kith: Installation;
  /** Opens a page of the console, signed in with the admin key or with a new key of the given role. */
  open(path: string, options?: BrowserContextOptions & { role?: Role }): Promise<Page>;
}

/** Gives the file's tests one Kith with a scripted model. */
export function withConsole(options?: Options): Site {
  const visit = withBrowser();
  let kith: Installation;
  beforeAll(async () => {
    kith = await Installation.launch(options);
  });
  afterAll(() => kith?.remove());
  return {
    get kith() {
      return kith;
    },
    async open(path, { role, ...context } = {}) {
      const { key } = role ? await kith.api.post<{ key: string }>('/v1/keys', { role }) : { key: TEST_KEY };
      return visit(`${kith.api.url}/#${path}${path.includes('?') ? '&' : '?'}key=${key}`, context);
    },
  };
}

export const press = (page: Page | Locator, name: string): Promise<void> =>
  page.getByRole('button', { name, exact: true }).last().click();

export const sees = (page: Page | Locator, text: string | RegExp): Promise<void> =>
  page.getByText(text).first().waitFor();

export const rowWith = (page: Page | Locator, text: string | RegExp): Locator =>
  page.getByRole('listitem').filter({ hasText: text }).first();

/** Answers the open question, and takes the pointer away, since a list holds still under it. Gives the question. */
export async function answer(page: Page, name: string): Promise<string> {
  const dialog = await page.getByRole('dialog').last().elementHandle();
  const button = page.getByRole('dialog').last().getByRole('button', { name, exact: true });
  await button.waitFor();
  const question = await dialog.innerText();
  await button.click();
  await dialog.waitForElementState('hidden');
  await page.mouse.move(0, 0);
  return question;
}

/** Presses a button, and its namesake in the question that follows. Gives the question. */
export async function confirm(page: Page, name: string, within: Page | Locator = page): Promise<string> {
  await press(within, name);
  return answer(page, name);
}

/** Waits until a page has its content. */
export async function settled(page: Page): Promise<void> {
  await page.locator('main :is(h1, .empty, .notice)').first().waitFor();
  await expect.poll(() => page.locator('.skeleton').count(), { timeout: PATIENCE_MS }).toBe(0);
}

/** Waits until `read` gives something, for a state that no event announces. */
export const eventually = <T>(read: () => Promise<T>): ReturnType<typeof expect.poll<T>> =>
  expect.poll(read, { timeout: PATIENCE_MS });

export async function write(page: Page, text: string): Promise<void> {
  const box = page.getByRole('textbox', { name: /^(Message|Write to|Write as) / });
  await box.fill(text);
  await box.press('Enter');
}
