import type { Caller, Route, SpanStart, Tracer } from '@kith/contracts';
import type { RequestContext } from './context.ts';

interface TracedRequest {
  c: RequestContext;
  route: Route;
  requestId: string;
  /** Rejects if the request has no valid key or token. */
  identified: Promise<Caller>;
}

/**
 * Answers a request in a span, which continues the caller's trace if the caller has a key. Anyone else gets a new trace
 * with a link to theirs, since whoever chooses the trace also chooses whether it is sampled.
 */
export async function inRequestSpan(
  tracer: Tracer,
  { c, route, requestId, identified }: TracedRequest,
  answer: () => Promise<Response>,
): Promise<Response> {
  const startedAt = performance.now();
  const caller = await identified.catch(() => undefined);
  const { traceparent = '', tracestate = '' } = c.env.incoming.headers;
  const start: SpanStart = {
    name: `${c.req.method} ${route.path}`,
    kind: 'server',
    startedAt,
    ...(caller && caller.role !== 'user'
      ? { parent: `${traceparent}\n${tracestate}` }
      : { parent: null, links: [String(traceparent)] }),
    // The path and the query may name a user or hold their text, so the span has only the route.
    attributes: {
      'http.request.method': c.req.method,
      'http.route': route.path,
      'url.scheme': 'http',
      'kith.request.id': requestId,
    },
  };
  return tracer.span(start, async (span) => {
    const response = await answer();
    span.set({ 'http.response.status_code': response.status });
    if (response.status >= 500) span.fail(String(response.status));
    return response;
  });
}
