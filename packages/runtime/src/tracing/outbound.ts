import { type Outbound, type Span, type SpanStart, serverAttributes, type Tracer, traceHeaders } from '@kith/contracts';

function startOf(url: string, own: Partial<SpanStart> = {}): SpanStart {
  const attributes = { 'http.request.method': 'POST', ...serverAttributes(url), ...own.attributes };
  return { name: 'POST', kind: 'client', ...own, attributes };
}

function noteStatus(span: Span, status: number | null): void {
  span.set({ 'http.response.status_code': status ?? undefined });
  // Kith follows no redirect, so a 3xx is a failure too.
  if (status === null || status >= 300) span.fail(String(status ?? 'no_answer'));
}

/**
 * Gives a client whose POSTs each have a span and carry `traceparent`. Those are webhooks and the calls of actions and
 * tools. A calendar's GET and a web search may go to a server that is not the operator's, and are left as they are.
 */
export function tracedOutbound(outbound: Outbound, tracer: Tracer): Outbound {
  function send<Request extends { headers: object }, Answer extends { status: number | null }>(
    request: Request,
    start: SpanStart,
    through: (request: Request) => Promise<Answer>,
  ): Promise<Answer> {
    return tracer.span(start, async (span) => {
      const answer = await through({ ...request, headers: { ...request.headers, ...traceHeaders(span.context) } });
      noteStatus(span, answer.status);
      return answer;
    });
  }
  return {
    refusal: outbound.refusal,
    post: (request) => send(request, startOf(request.url, request.span), outbound.post),
    open: (request) =>
      request.method === 'POST' && !request.isConfigured
        ? send(request, startOf(request.url), outbound.open)
        : outbound.open(request),
  };
}
