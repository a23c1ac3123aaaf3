import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TEST_KEY } from '@kith/fixtures/api';
import type { BridgeScene } from '@kith/fixtures/bridge-scene';
import { kith } from '@kith/fixtures/kith';
import { type Child, freePort, temporaryFolder } from '@kith/testkit';
import type { TestContext } from 'vitest';

/** A killed process's bots wait this long for the next one. A shorter lease would be lost on a busy machine. */
const LEASE_SECONDS = 8;

/** `kith bridge` as a program of its own, which ends with its test. */
export class BridgeProcess {
  private constructor(
    readonly child: Child,
    private readonly opsPort: number,
  ) {}

  /** Runs the bots of these scenes, each with these further settings. */
  static async launch(context: TestContext, scenes: BridgeScene[], settings: object = {}): Promise<BridgeProcess> {
    const bots: Record<string, object[]> = {};
    for (const scene of scenes)
      bots[scene.platform.name] = [...(bots[scene.platform.name] ?? []), scene.entry(settings)];
    const [folder, opsPort] = [temporaryFolder('bridge'), await freePort()];
    const config = { bridge: { ...bots, leaseSeconds: LEASE_SECONDS } };
    writeFileSync(join(folder, 'kith.config.yaml'), JSON.stringify(config));
    const env = { KITH_URL: scenes[0]?.api.url, KITH_API_KEY: TEST_KEY, KITH_OPS_PORT: String(opsPort) };
    const child = kith(['bridge'], folder, { ...env, KITH_LOG_LEVEL: 'debug' });
    context.onTestFinished(async () => void (await child.end()));
    context.onTestFailed(() => console.error(child.output));
    return new BridgeProcess(child, opsPort);
  }

  async get(path: string): Promise<{ status: number; text: string }> {
    const headers = { authorization: `Bearer ${TEST_KEY}` };
    const response = await fetch(`http://127.0.0.1:${this.opsPort}${path}`, { headers });
    return { status: response.status, text: await response.text() };
  }

  /** Reads the metric `kith_bridge_NAME`, as the sum of its series that have these labels. */
  async metric(name: string, labels: Record<string, string> = {}): Promise<number> {
    const wanted = Object.entries(labels).map(([label, value]) => `${label}="${value}"`);
    const { status, text } = await this.get('/metrics');
    if (status !== 200) throw new Error(`The metrics gave ${status}: ${text}`);
    return text
      .split('\n')
      .filter((line) => line.startsWith(`kith_bridge_${name}{`) && wanted.every((label) => line.includes(label)))
      .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }
}

/** Does something, and waits until each scene's bot has begun to listen anew. */
export async function listeningAfter<T>(scenes: BridgeScene[], act: () => Promise<T> | T): Promise<T> {
  const connected = scenes.map(({ bot: { connections } }) => {
    const before = connections.items.length;
    return connections.until(({ length }) => length > before);
  });
  const [result] = await Promise.all([act(), ...connected]);
  return result;
}
