import { TEST_KEY } from '@kith/fixtures/api';
import { Installation, type Options } from '@kith/fixtures/installation';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { CHROMIUM } from './chromium.ts';

/** Only reached when a test is failing. */
const PATIENCE_MS = 45_000;

/** Gives the file's tests a browser. Each visit has a fresh profile, and fails its test on a script error or a CSP violation. */
export function withBrowser(): (url: string, options?: BrowserContextOptions) => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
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
      (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()),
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
  /** Opens a page of the console, signed in. */
  open(path: string, options?: BrowserContextOptions): Promise<Page>;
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
    open: (path, context) => visit(`${kith.api.url}/#${path}?key=${TEST_KEY}`, context),
  };
}

export const press = (page: Page, name: string): Promise<void> =>
  page.getByRole('button', { name, exact: true }).last().click();

export const sees = (page: Page, text: string | RegExp): Promise<void> => page.getByText(text).first().waitFor();

/** Presses a button, and its namesake in the question that follows. */
export async function confirm(page: Page, name: string): Promise<void> {
  await press(page, name);
  await page.getByRole('dialog').getByRole('button', { name }).click();
}

export async function write(page: Page, text: string): Promise<void> {
  const box = page.getByRole('textbox', { name: /^(Message|Write to) / });
  await box.fill(text);
  await box.press('Enter');
}
