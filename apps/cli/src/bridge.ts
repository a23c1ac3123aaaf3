import { runBridge } from '@kith/bridge';
import { KithError, SECOND } from '@kith/contracts';
import { createLog, loadSettings, untilSignal, within } from '@kith/runtime/process';
import { remote } from './remote.ts';

export async function bridge({ url }: { url?: string }): Promise<void> {
  const settings = loadSettings({ remote: true, bridge: true });
  const { bridge: bots, logLevel, shutdownSeconds } = settings.config;
  const log = await createLog(logLevel);
  const stopping = new AbortController();
  const running = runBridge({ kith: remote(url, settings), bots, log, signal: stopping.signal });
  await Promise.race([running, untilSignal(log)]);
  stopping.abort();
  if (!(await within(shutdownSeconds * SECOND, running)))
    throw new KithError(
      'timeout',
      'Bubbles that were under way are not recorded, and may be sent again at the next start.',
    );
}
