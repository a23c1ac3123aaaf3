import { TEST_KEY } from '@kith/fixtures/api';
import { chromium } from 'playwright-core';
import { CHROMIUM } from '../../../browser/chromium.ts';
import { consolePaths } from '../../../browser/paths.ts';
import { median } from '../../quantile.ts';
import type { Times } from './lists.ts';
import type { Landmarks } from './requests.ts';

const VISITS = 3;

/** This script runs in the page before the console. It counts the requests under way, other than event streams. */
const COUNT_REQUESTS = `{
  const send = fetch;
  window.underWay = 0;
  window.fetch = async (...given) => {
    underWay++;
    try {
      const response = await send(...given);
      if (!response.headers.get('content-type')?.includes('event-stream')) await response.clone().arrayBuffer();
      return response;
    } finally {
      underWay--;
    }
  };
}`;

/** Gives the time of the first of two frames in a row at which the page has its content, and nothing is being read. */
const SHOWN_AT = `new Promise((resolve) => {
  let shownAt;
  (function look() {
    const isShown = underWay === 0 && document.querySelector('main :is(h1, .empty, .notice, .scroller)') && !document.querySelector('.skeleton');
    if (isShown && shownAt) return resolve(shownAt);
    shownAt = isShown && performance.now();
    requestAnimationFrame(look);
  })();
})`;

function pathsOf({ conversationId, endpointId, runId }: Landmarks): string[] {
  const subjects = { conversationId, webhookId: endpointId, runId, roomId: 'room-0' };
  return [
    ...new Set(['chat-0', 'star'].flatMap((personaId) => consolePaths({ ...subjects, personaId }))),
    ...['search=kalomi', 'search=nobody', 'presence=online', 'presence=do_not_disturb'].map(
      (query) => `/personas?${query}`,
    ),
    '/operations/overview/waiting?reason=offline',
    '/operations/usage?by=persona',
    '/operations/triggers',
    '/personas/star/triggers',
  ];
}

/**
 * Times each page of the console in Chromium, from following a link to it until all its data shows. The console is open,
 * and has read nothing yet. `opening` is the time until the fleet page shows in a browser with an empty cache.
 */
export async function timePages(url: string, landmarks: Landmarks): Promise<{ pages: Times; opening: number }> {
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    const page = await browser.newPage();
    await page.addInitScript(COUNT_REQUESTS);
    await page.goto(`${url}/#/personas?key=${TEST_KEY}`);
    const opening = await page.evaluate<number>(SHOWN_AT);

    const pages: Times = new Map();
    for (const path of pathsOf(landmarks)) {
      const times: number[] = [];
      while (times.length < VISITS) {
        await page.goto(`${url}/#/nowhere`);
        await page.reload();
        await page.evaluate(SHOWN_AT);
        const visit = `(async (started) => {
          await new Promise((resolve) => { onhashchange = resolve; location.hash = ${JSON.stringify(path)}; });
          return (await ${SHOWN_AT}) - started;
        })(performance.now())`;
        times.push(await page.evaluate<number>(visit));
      }
      const [fault] = await page.getByRole('alert').or(page.getByText('There is no such page')).allInnerTexts();
      if (fault) throw new Error(`The page ${path} says: ${fault}`);
      pages.set(path, median(times));
    }
    return { pages, opening };
  } finally {
    await browser.close();
  }
}
