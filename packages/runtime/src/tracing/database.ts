import type { TraceContext } from '@kith/contracts';
import type { Database, Queries, Sql } from '@kith/store';
import type { SdkTracer } from './tracer.ts';

/**
 * Gives a database that tells the store the current span, which is then saved with each step and delivery. A shared
 * transaction calls the work of all its members from one place, so each work is bound to its own caller's span.
 */
export function tracedDatabase(db: Database, tracer: SdkTracer): Database {
  const traceContext = (): TraceContext | undefined => tracer.current()?.context;
  const traced = <S extends Sql, R>(work: (sql: S) => R): ((sql: S) => R) =>
    tracer.bind((sql) => work(Object.assign(sql, { traceContext })));
  const queries = (inner: Queries): Queries => ({
    ...inner,
    traceContext,
    transaction: (work) => inner.transaction(traced(work)),
  });
  return {
    ...db,
    ...queries(db),
    hot: queries(db.hot),
    sharedTransaction: (kind, work) => db.sharedTransaction(kind, traced(work)),
    together: (statements, options) => db.together(traced(statements), options),
  };
}
