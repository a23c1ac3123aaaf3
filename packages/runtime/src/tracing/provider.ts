// Sets up OpenTelemetry's SDK to export spans over OTLP.
import { hostname } from 'node:os';
import { errorTypeOf, type Log, VERSION } from '@kith/contracts';
import { DiagLogLevel, diag } from '@opentelemetry/api';
import { ExportResultCode, setGlobalErrorHandler } from '@opentelemetry/core';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Environment } from '../config/files.ts';
import { protocolOf } from './settings.ts';

const MOST_WARNINGS = 20;

/** Logs each kind of the SDK's warnings once, such as that of a setting which it ignores or of a full queue. */
function logWarnings(log: Log): void {
  const told = new Set<string>();
  function warn(detail: string): void {
    const kind = String(detail).replace(/\d+/g, '');
    if (told.has(kind) || told.size >= MOST_WARNINGS) return;
    told.add(kind);
    log.warn({ detail }, 'OpenTelemetry has a warning');
  }
  diag.setLogger({ error: warn, warn, info() {}, debug() {}, verbose() {} }, DiagLogLevel.WARN);
  // The SDK would report every failed export here. `loggingOutages` tells of them once.
  setGlobalErrorHandler(() => {});
}

/** Logs when exports begin to fail, and when they work again. */
function loggingOutages(exporter: SpanExporter, log: Log): SpanExporter {
  let lostSpans = 0;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const failed = result.code !== ExportResultCode.SUCCESS;
        const error = result.error?.message || errorTypeOf(result.error);
        if (failed && lostSpans === 0) log.warn({ error }, 'Spans cannot be exported, and are dropped');
        if (!failed && lostSpans > 0) log.info({ lostSpans }, 'Spans are exported again');
        lostSpans = failed ? lostSpans + spans.length : 0;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

export async function createProvider(env: Environment, service: string, log: Log): Promise<BasicTracerProvider> {
  // The SDK reads only the process's environment, which lacks what `.env` sets.
  for (const [name, value] of Object.entries(env)) if (name.startsWith('OTEL_') && value) process.env[name] = value;
  logWarnings(log);
  const { OTLPTraceExporter } = await (protocolOf(env) === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'));
  const own = {
    'service.name': service,
    'service.version': VERSION,
    'host.name': hostname(),
    'process.pid': process.pid,
  };
  return new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes(own))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(loggingOutages(new OTLPTraceExporter(), log))],
  });
}
