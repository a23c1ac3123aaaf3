import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { loadSettings } from '../config/load.ts';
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
])('%j stops only a process that would trace', (fault, problem) => {
  const env = { ...ON, ...fault };
  expect(() => loadSettings({ traces: true }, env, tmpdir())).toThrow(problem);
  expect(() => loadSettings({ traces: true }, { ...env, OTEL_SDK_DISABLED: 'true' }, tmpdir())).not.toThrow();
  expect(() => loadSettings({ remote: true }, env, tmpdir())).not.toThrow();
});
