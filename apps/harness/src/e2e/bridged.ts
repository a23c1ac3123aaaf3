import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Conversation, Message } from '@kith/contracts';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { type Environment, kith } from '@kith/fixtures/kith';
import { type Child, type FakeBot, TelegramServer, temporaryFolder } from '@kith/testkit';
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';

/** A whole Kith, a local Bot API, and `kith bridge` between them as a program of its own. */
class Bridged {
  readonly folder = temporaryFolder('bridge');
  readonly bots: { personaId: string; token: string }[] = [];
  installation!: Installation;
  telegram!: TelegramServer;
  child: Child | undefined;

  async addBot(settings: object = {}): Promise<FakeBot & { personaId: string }> {
    const bot = Object.assign(this.telegram.addBot(), { personaId: await this.installation.api.persona(settings) });
    this.bots.push({ personaId: bot.personaId, token: bot.token });
    return bot;
  }

  launch(env: Environment = {}): Child {
    const telegram = this.bots.map((bot) => ({ ...bot, apiUrl: this.telegram.server.origin }));
    writeFileSync(join(this.folder, 'kith.config.yaml'), JSON.stringify({ bridge: { telegram } }));
    this.child = kith(['bridge'], this.folder, { KITH_URL: this.installation.api.url, KITH_API_KEY: TEST_KEY, ...env });
    return this.child;
  }

  async start(env: Environment = {}): Promise<Child> {
    const child = this.launch(env);
    await child.line(/"msg":"Ready"/);
    return child;
  }

  async conversationOf(
    { personaId }: { personaId: string },
    user: number,
  ): Promise<Conversation & { messages: Message[] }> {
    const { api } = this.installation;
    const [conversation] = await api.all<Conversation>(
      `/v1/conversations?personaId=${personaId}&userId=telegram:${user}`,
    );
    if (!conversation) throw new Error(`User ${user} has no conversation.`);
    return { ...conversation, messages: await api.all(`/v1/conversations/${conversation.id}/messages`) };
  }
}

export function useBridged(): Bridged {
  const bridged = new Bridged();
  beforeAll(async () => {
    bridged.installation = await Installation.launch();
    await bridged.installation.api.subscribe(bridged.installation.receiver);
  });
  beforeEach(async () => {
    bridged.telegram = new TelegramServer();
    await bridged.telegram.server.start();
    bridged.bots.length = 0;
    bridged.installation.model.reset();
    bridged.installation.receiver.reset();
  });
  afterEach(async () => {
    await bridged.child?.end();
    await bridged.telegram.server.stop();
  });
  afterAll(() => bridged.installation.remove());
  return bridged;
}
