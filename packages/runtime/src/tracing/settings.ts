// Reads the standard variables that decide whether Kith traces, and how it exports. The SDK reads all the others.
import type { Environment } from '../config/files.ts';

const PROTOCOLS = ['http/protobuf', 'http/json'];

const settingOf = (env: Environment, name: string): string | undefined => env[name]?.trim().toLowerCase() || undefined;

/** Names the variable that gives an exporter's option. The one for traces wins over the one for all signals. */
const variableOf = (env: Environment, option: string): string =>
  `OTEL_EXPORTER_OTLP_${settingOf(env, `OTEL_EXPORTER_OTLP_TRACES_${option}`) ? 'TRACES_' : ''}${option}`;

export const protocolOf = (env: Environment): string => settingOf(env, variableOf(env, 'PROTOCOL')) ?? 'http/protobuf';

/** Tracing is on once a variable says where spans go, unless another turns it off. */
export function isTracingOn(env: Environment): boolean {
  const exporter = settingOf(env, 'OTEL_TRACES_EXPORTER');
  if (settingOf(env, 'OTEL_SDK_DISABLED') === 'true' || exporter === 'none') return false;
  return (exporter ?? settingOf(env, variableOf(env, 'ENDPOINT'))) !== undefined;
}

/** Names the settings with which spans would go nowhere, or to another place than the operator meant. */
export function tracingProblems(env: Environment): string[] {
  if (!isTracingOn(env)) return [];
  const exporter = settingOf(env, 'OTEL_TRACES_EXPORTER') ?? 'otlp';
  const endpoint = settingOf(env, variableOf(env, 'ENDPOINT'));
  const checks: [unknown, string][] = [
    [exporter !== 'otlp', `OTEL_TRACES_EXPORTER: Kith has no exporter for ${exporter}. Use otlp or none.`],
    [
      !PROTOCOLS.includes(protocolOf(env)),
      `${variableOf(env, 'PROTOCOL')}: Kith does not export over ${protocolOf(env)}. Use ${PROTOCOLS.join(' or ')}, which a collector takes on port 4318, or set OTEL_TRACES_EXPORTER=none.`,
    ],
    [
      endpoint && !(/^https?:\/\//.test(endpoint) && URL.canParse(endpoint)),
      `${variableOf(env, 'ENDPOINT')}: Must be a URL that begins with http:// or https://.`,
    ],
  ];
  return checks.flatMap(([fails, problem]) => (fails ? [problem] : []));
}
