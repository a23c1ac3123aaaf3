import { Monitor, runBridge } from '@kith/bridge';
import { KithError, SECOND } from '@kith/contracts';
import { createLog, loadSettings, serveHealth, untilSignal, within } from '@kith/runtime/process';
import { opsOf } from './bridge-ops.ts';
import { gatewayUrl, remote } from './remote.ts';

export async function bridge({ url }: { url?: string }): Promise<void> {
  const settings = loadSettings({ remote: true, bridge: true });
  const { config } = settings;
  const kith = remote(url, settings);
  const log = await createLog(config.logLevel);
  const signalled = untilSignal(log);
  const monitor = new Monitor();
  const ops =
    config.opsPort === undefined
      ? undefined
      : await serveHealth({ config, log }, config.opsPort, opsOf(monitor, gatewayUrl(url, settings)));
  const stopping = new AbortController();
  const running = runBridge({ kith, bots: config.bridge, log, signal: stopping.signal, monitor });
  try {
    await Promise.race([running, signalled]);
    stopping.abort();
    if (!(await within(config.shutdownSeconds * SECOND, running)))
      throw new KithError(
        'timeout',
        'Bubbles that were under way are not recorded, and may be sent again at the next start.',
      );
  } finally {
    await ops?.stop();
  }
}
