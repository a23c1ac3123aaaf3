// This file loads OpenTelemetry, so it is imported only when tracing is on.
import { type Log, SECOND, VERSION } from '@kith/contracts';
import type { Runtime } from '../runtime.ts';
import { within } from '../shutdown.ts';
import { tracedDatabase } from './database.ts';
import { tracedOutbound } from './outbound.ts';
import { createProvider } from './provider.ts';
import { SdkTracer } from './tracer.ts';

/** A process that stops waits this long for its last spans to be exported. */
const FLUSH_FOR = 3 * SECOND;

/** Gives a log whose lines name the current span, under the names that OpenTelemetry gives those fields. */
function tracedLog(log: Log, tracer: SdkTracer): Log {
  const at =
    (level: keyof Log): Log['info'] =>
    (fields, message) => {
      const ids = tracer.current()?.inner.spanContext();
      log[level](ids ? { ...fields, trace_id: ids.traceId, span_id: ids.spanId } : fields, message);
    };
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}

export async function startTracing(runtime: Runtime, service: string): Promise<Runtime> {
  const { db, env, log, outbound } = runtime;
  const provider = await createProvider(env, service, log);
  const tracer = new SdkTracer(provider.getTracer('kith', VERSION));
  return {
    ...runtime,
    tracer,
    db: tracedDatabase(db, tracer),
    log: tracedLog(log, tracer),
    outbound: tracedOutbound(outbound, tracer),
    async close() {
      const [flushed] = await Promise.all([within(FLUSH_FOR, provider.shutdown()), runtime.close()]);
      if (!flushed) log.warn({}, 'The last spans were not exported in time, and are dropped');
    },
  };
}
