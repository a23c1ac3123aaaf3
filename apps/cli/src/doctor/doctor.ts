import { KithError } from '@kith/contracts';
import { checkDatabase, checkQueue, loadSettings, type Settings } from '@kith/runtime';
import { printable } from '../terminal.ts';
import { type Finding, verdictOf } from './finding.ts';
import { checkModels } from './models.ts';

async function* checkAll(settings: Settings): AsyncGenerator<Finding> {
  yield { name: 'database', ...(await verdictOf(checkDatabase(settings.config))) };
  yield { name: 'queue', ...(await verdictOf(checkQueue(settings.config))) };
  yield* checkModels(settings);
}

function lineOf({ name, ok, warning, detail }: Finding): string {
  const mark = warning ? 'warn' : ok ? 'ok' : 'FAILED';
  return printable(`${mark.padEnd(6)}  ${name}: ${detail}`);
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const findings: Finding[] = [];
  for await (const finding of checkAll(loadSettings({ models: true }))) {
    findings.push(finding);
    if (!json) console.log(lineOf(finding));
  }
  if (json) console.log(JSON.stringify(findings, null, 2));
  const failures = findings.filter(({ ok }) => !ok).length;
  if (failures > 0) throw new KithError('unavailable', `${failures} of ${findings.length} checks failed.`);
}
