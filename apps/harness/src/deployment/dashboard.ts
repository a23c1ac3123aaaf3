import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Child, freePort } from '@kith/testkit';
import { expect, onTestFinished } from 'vitest';

interface Dashboard {
  panels: { title: string; targets?: { expr: string; legendFormat?: string }[] }[];
}

interface Answer {
  error?: string;
  data?: { result: object[] };
}

/** Starts a Prometheus that scrapes these ports every second, and gives its URL. */
async function startPrometheus(ports: number[], key: string, folder: string): Promise<string> {
  const job = {
    job_name: 'kith',
    scrape_interval: '1s',
    authorization: { credentials: key },
    static_configs: [{ targets: ports.map((port) => `127.0.0.1:${port}`) }],
  };
  writeFileSync(join(folder, 'prometheus.yml'), JSON.stringify({ scrape_configs: [job] }));
  const address = `127.0.0.1:${await freePort()}`;
  const args = ['--config.file=prometheus.yml', '--storage.tsdb.path=prometheus', `--web.listen-address=${address}`];
  const child = new Child('prometheus', args, { cwd: folder });
  onTestFinished(async () => void (await child.end()));
  await child.line(/ready to receive web requests/);
  return `http://${address}`;
}

/** Checks that each panel's query finds series in a real Prometheus, and that they have the labels of its legend. */
export async function checkDashboard(path: string, ports: number[], key: string, folder: string): Promise<void> {
  const url = await startPrometheus(ports, key, folder);
  const { panels }: Dashboard = JSON.parse(readFileSync(path, 'utf8'));
  for (const { title, targets = [] } of panels)
    for (const { expr, legendFormat = '' } of targets) {
      const query = new URLSearchParams({ query: expr.replaceAll('$__rate_interval', '5m') });
      async function firstSeries(): Promise<unknown> {
        const { error, data } = (await (await fetch(`${url}/api/v1/query?${query}`)).json()) as Answer;
        return error ?? data?.result[0];
      }
      const labels = (legendFormat.match(/(?<={{)\w+/g) ?? []).map((label) => [label, expect.any(String)]);
      const series = { metric: Object.fromEntries(labels), value: expect.any(Array) };
      await expect.poll(firstSeries, { timeout: 90_000, message: title }).toMatchObject(series);
    }
}
