import { setFlagsFromString } from 'node:v8';
import { SERVICES, type Service } from '@kith/contracts';
import { startDeliveryWorker } from '@kith/delivery-worker';
import { MIGRATION_TOOLS } from '@kith/engine';
import { characterFilesOnThreads, openPort } from '@kith/gateway';
import { startMemoryWorker } from '@kith/memory-worker';
import { startResponseWorker } from '@kith/response-worker';
import {
  combine,
  createLog,
  ensureApiKey,
  loadSettings,
  modeOf,
  openRuntime,
  type Running,
  type Runtime,
  serveOps,
  untilSignal,
  withTracing,
} from '@kith/runtime';
import { startScheduleWorker } from '@kith/schedule-worker';
import { banner } from './banner.ts';
import { KITH } from './command.ts';
import { addSample } from './sample.ts';

const WORKERS: Record<Service, (runtime: Runtime) => Running> = {
  memory: startMemoryWorker,
  response: startResponseWorker,
  schedule: startScheduleWorker,
  delivery: startDeliveryWorker,
};

interface Role {
  gateway: boolean;
  workers: readonly Service[];
  sample?: boolean | undefined;
}

async function serve({ gateway, workers, sample }: Role): Promise<void> {
  // On a large machine V8 lets garbage grow to several times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  const whole = gateway && workers.length > 0;
  const callsModels = workers.some((service) => service !== 'delivery');
  const settings = loadSettings({ gateway, models: callsModels, fleet: !whole });
  const { config, models } = settings;
  const log = await createLog(config.logLevel);
  if (settings.unknownVariables.length > 0)
    log.warn({ variables: settings.unknownVariables }, 'These variables are no settings of Kith, and are ignored');
  const port = gateway ? await openPort(config) : undefined;
  const name = whole ? 'kith' : `kith-${gateway ? 'gateway' : `${workers[0]}-worker`}`;
  const runtime = await withTracing(await openRuntime(settings, log, MIGRATION_TOOLS), name);
  const signalled = untilSignal(log);

  const running = workers.map((service) => WORKERS[service](runtime));
  const model = models
    .chain('conversation')
    .map(({ id }) => id)
    .join(', ');
  if (port) {
    const apiKey = config.apiKey ?? ensureApiKey(config.dataDir);
    const sampleId = sample ? await addSample(runtime) : undefined;
    running.push(port.serve(runtime, apiKey, characterFilesOnThreads()));
    if (whole) console.log(banner({ config, url: port.url, apiKey, model, sampleId }));
  } else if (config.opsPort !== undefined) running.push(await serveOps(runtime, config.opsPort));
  if (callsModels && !whole && model === 'offline')
    log.warn({}, `The offline model is rule-based. For real replies, set KITH_MODEL or run: ${KITH} setup`);
  log.info({ mode: modeOf(config), url: port?.url, workers, model, tracing: runtime.tracer && true }, 'Ready');

  await signalled;
  await combine(...running).stop();
  await runtime.close();
}

export const start = ({ sample }: { sample?: boolean }): Promise<void> =>
  serve({ gateway: true, workers: SERVICES, sample });
export const gateway = (): Promise<void> => serve({ gateway: true, workers: [] });
export const worker = (service: Service): Promise<void> => serve({ gateway: false, workers: [service] });
