import { type Config, KithError, PURPOSES, type Purpose } from '@kith/contracts';
import { askStructured, type FullAdapter, type Model } from '@kith/models';
import { checkDatabase, checkQueue, loadSettings } from '@kith/runtime';
import { z } from 'zod';
import { printable } from './terminal.ts';

type Check = [name: string, run: () => Promise<string>];

async function tryModel({ adapter, price }: Model, purpose: Purpose): Promise<string> {
  if (!adapter) return 'is rule-based. Set KITH_MODEL for real replies';
  const full = adapter as FullAdapter;
  const started = performance.now();
  if (purpose === 'embedding') await full.embed({ texts: ['hello'] });
  else if (purpose === 'image') await full.generateImage({ prompt: 'A plain grey circle' });
  else {
    const messages = [{ role: 'user' as const, content: 'Answer in JSON with "ok" set to true.' }];
    await askStructured(
      full,
      { name: 'check', schema: z.object({ ok: z.boolean() }), messages, maxTokens: 256 },
      () => {},
    );
  }
  return `answers in ${Math.round(performance.now() - started)} ms${price ? '' : '. It has no entry under prices, so its cost counts as 0'}`;
}

/** Each model once, however many purposes it serves. */
function modelChecks(config: Config, chain: (purpose: Purpose, own?: Config['models']) => Model[]): Check[] {
  const routed = PURPOSES.flatMap((purpose) => chain(purpose).map((model) => ({ model, purpose })));
  const aliased = Object.keys(config.aliases).flatMap((schedule) =>
    chain('schedule', { schedule }).map((model) => ({ model, purpose: 'schedule' as const })),
  );
  return [...routed, ...aliased]
    .filter(({ model }, index, all) => all.findIndex((other) => other.model === model) === index)
    .map(({ model, purpose }) => [`model ${model.id}`, () => tryModel(model, purpose)]);
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const { config, models } = loadSettings({ models: true });
  const checks: Check[] = [
    ['database', () => checkDatabase(config)],
    ['queue', () => checkQueue(config)],
    ...modelChecks(config, models.chain),
  ];
  const results: { name: string; ok: boolean; detail: string }[] = [];
  for (const [name, run] of checks) {
    const { ok, detail } = await run().then(
      (said) => ({ ok: true, detail: said }),
      (error: Error) => ({ ok: false, detail: error.message }),
    );
    results.push({ name, ok, detail });
    if (!json) console.log(printable(`${ok ? 'ok    ' : 'FAILED'}  ${name}: ${detail}`));
  }
  if (json) console.log(JSON.stringify(results, null, 2));
  const failures = results.filter(({ ok }) => !ok).length;
  if (failures > 0) throw new KithError('unavailable', `${failures} of ${checks.length} checks failed.`);
}
