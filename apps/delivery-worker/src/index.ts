import { SECOND } from '@kith/contracts';
import { createStepRunner, STEPS, webhookSteps } from '@kith/engine';
import { type Running, type Runtime, startWorker } from '@kith/runtime';

/** Sends bubbles when they are due, events to webhooks, and digests by mail. */
export function startDeliveryWorker(runtime: Runtime): Running {
  const { outbound, config } = runtime;
  // One endpoint never gets more than half of the worker's slots, so a slow one cannot block the others.
  const perEndpoint = Math.min(config.webhookConcurrency, Math.ceil(config.concurrency / 2));
  const webhooks = webhookSteps({ outbound, timeoutMs: config.webhookTimeoutSeconds * SECOND, perEndpoint });
  return startWorker(
    runtime,
    'delivery',
    createStepRunner(runtime, { send: STEPS.send, mail: STEPS.mail, ...webhooks }),
  );
}
