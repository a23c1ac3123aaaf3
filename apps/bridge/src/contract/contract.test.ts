// What the bridge does on every chat platform. It runs in this process, between a whole Kith and a local server.
import { useBridgedKith } from '@kith/fixtures/bridged-kith';
import { useChatPlatforms } from '@kith/fixtures/chat-platforms';
import { expect, test, vi } from 'vitest';
import { useSteadySlackSockets } from '../slack/sockets.fixture.ts';
import { usePatientTimeouts } from '../time.fixture.ts';
import { CHANGES } from './changes.ts';
import { DECISIONS } from './decisions.ts';
import { DIRECT } from './direct.ts';
import { FAILURES } from './failures.ts';
import { MEDIA } from './media.ts';
import { ROOMS } from './rooms.ts';
import { Scene } from './scene.ts';
import { TELEGRAM } from './telegram.ts';
import { TEXT } from './text.ts';

// A case mostly waits for its platform's pace.
vi.setConfig({ maxConcurrency: 12 });

const kith = useBridgedKith();
const platforms = useChatPlatforms();
usePatientTimeouts();
useSteadySlackSockets();

const CASES = [DIRECT, ROOMS, CHANGES, MEDIA, TEXT, DECISIONS, FAILURES, TELEGRAM].flat();

for (const { name, needs, only, persona = {}, run } of CASES)
  for (const platform of platforms.filter((each) => (!needs || each.can[needs]) && (!only || each.name === only)))
    test.concurrent(`${platform.name}: ${name}`, async ({ onTestFinished, onTestFailed }) => {
      const scene = new Scene(platform, kith, await kith.addPersona('Mina', persona));
      onTestFinished(() => scene.stop().catch(() => {}));
      onTestFailed(() => {
        const shown = scene.bot.shown.items.map(({ text }) => text.slice(0, 200));
        console.error(platform.name, name, { shown, logged: scene.logged.items.slice(-8) });
      });
      await run(scene, kith);
      await scene.stop();
      expect(scene.leaksIn(scene.logged.items.join('\n'))).toEqual([]);
    });
