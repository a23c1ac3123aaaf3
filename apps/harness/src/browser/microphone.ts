import type { Page } from 'playwright-core';

/** Waits until the page's recording has some sound, which it does once a recorder that began later has. */
export const someSound = (page: Page): Promise<void> =>
  page.evaluate(`(async () => {
    const later = new MediaRecorder(await navigator.mediaDevices.getUserMedia({ audio: true }));
    later.start(500);
    await new Promise((resolve) => later.addEventListener('dataavailable', ({ data }) => data.size > 500 && resolve()));
    later.stop();
  })()`);
