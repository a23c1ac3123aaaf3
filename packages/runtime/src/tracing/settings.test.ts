import { expect, test } from 'vitest';
import { withTracing } from './index.ts';
import { isTracingOn, protocolOf } from './settings.ts';

const ON = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318' };

test.each([
  [{}, false],
  [{ OTEL_SERVICE_NAME: 'shop', OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: 'http://127.0.0.1:4318' }, false],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: ' ' }, false],
  [ON, true],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'http://127.0.0.1:4318/spans' }, true],
  [{ OTEL_TRACES_EXPORTER: 'otlp' }, true],
  [{ ...ON, OTEL_TRACES_EXPORTER: 'none' }, false],
  [{ ...ON, OTEL_SDK_DISABLED: 'TRUE' }, false],
  [{ ...ON, OTEL_SDK_DISABLED: '1' }, true],
])('with %j, tracing is on: %s', (env, isOn) => {
  expect(isTracingOn(env)).toBe(isOn);
});

test('the protocol for traces wins over the one for all signals', () => {
  const env = { ...ON, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc', OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/json' };
  expect([protocolOf(ON), protocolOf(env)]).toEqual(['http/protobuf', 'http/json']);
});

test.each([
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, 'OTEL_EXPORTER_OTLP_PROTOCOL: Kith does not export over grpc'],
  [{ OTEL_TRACES_EXPORTER: 'zipkin' }, 'OTEL_TRACES_EXPORTER: Kith has no exporter for zipkin'],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'collector:4318' }, 'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: Must be a URL'],
])('%j leaves tracing off, and the log says why', async (fault, problem) => {
  const warnings = [];
  const runtime = { env: { ...ON, ...fault }, log: { warn: (_, message) => warnings.push(message) } };
  expect(await withTracing(runtime, 'kith')).toBe(runtime);
  await withTracing({ ...runtime, env: { ...runtime.env, OTEL_SDK_DISABLED: 'true' } }, 'kith');
  expect(warnings).toEqual([expect.stringContaining(`Tracing is off. ${problem}`)]);
});
