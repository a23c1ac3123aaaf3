import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Child } from './child.ts';
import { freePort } from './http.ts';
import { findInstalled, temporaryFolder } from './programs.ts';

export const findCollector = (): string => findInstalled('otelcol', 'collector');

/** An OpenTelemetry Collector of its own. It takes OTLP on a free loopback port, and hands each span on as JSON. */
export class ThrowawayCollector {
  private constructor(
    readonly url: string,
    private readonly child: Child,
    private readonly folder: string,
  ) {}

  static async start(destination: string): Promise<ThrowawayCollector> {
    const folder = temporaryFolder('collector');
    const endpoint = `127.0.0.1:${await freePort()}`;
    const config = {
      receivers: { otlp: { protocols: { http: { endpoint } } } },
      exporters: { otlphttp: { endpoint: destination, encoding: 'json', compression: 'none' } },
      service: {
        pipelines: { traces: { receivers: ['otlp'], exporters: ['otlphttp'] } },
        telemetry: { metrics: { level: 'none' } },
      },
    };
    writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config));
    const child = new Child(findCollector(), ['--config=config.yaml'], { cwd: folder });
    await child.line(/Everything is ready/);
    return new ThrowawayCollector(`http://${endpoint}`, child, folder);
  }

  async remove(): Promise<void> {
    await this.child.end();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
