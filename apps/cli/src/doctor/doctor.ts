import { KithError } from '@kith/contracts';
import { checkBucket, checkSmtp } from '@kith/engine';
import { checkDatabase, checkQueue, findSkews, loadSettings, type Settings } from '@kith/runtime';
import { printable } from '../terminal.ts';
import { type Finding, failed, passed, type Verdict, verdictOf, warned } from './finding.ts';
import { checkModels } from './models.ts';
import { checkWebSearch } from './web-search.ts';

async function checkClocks(databaseUrl: string): Promise<Verdict> {
  const skews = await findSkews(databaseUrl);
  if (skews.length === 0) return passed("this machine and the running processes agree with the database's");
  return warned(`${skews.join(' ')} Kith makes up for the skew, but turn on NTP on each machine and the database's.`);
}

async function* checkAll(settings: Settings): AsyncGenerator<Finding> {
  const { config } = settings;
  const database = await verdictOf(checkDatabase(config));
  yield { name: 'database', ...database };
  yield { name: 'queue', ...(await verdictOf(checkQueue(config))) };
  if (config.fileStore !== 'postgres') yield { name: 'files', ...(await verdictOf(checkBucket(config))) };
  if (config.smtpUrl) yield { name: 'mail', ...(await verdictOf(checkSmtp(config))) };
  if (config.databaseUrl && database.ok)
    yield { name: 'clock', ...(await checkClocks(config.databaseUrl).catch((error: Error) => failed(error.message))) };
  if (config.searxngUrl) yield { name: 'web search', ...(await checkWebSearch(config)) };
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
