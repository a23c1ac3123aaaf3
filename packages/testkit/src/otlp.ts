import { type Arrival, LocalServer, Raw } from './http.ts';
import { Inbox } from './inbox.ts';

type KeyValues = { key: string; value: Record<string, unknown> }[] | undefined;
type Attributes = Record<string, unknown>;

interface WireSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  traceState?: string;
  name: string;
  kind: number;
  status?: { code?: number };
  attributes: KeyValues;
  links?: { traceId: string }[];
}

interface ExportRequest {
  resourceSpans: { resource: { attributes: KeyValues }; scopeSpans: { spans: WireSpan[] }[] }[];
}

export interface ReceivedSpan extends Omit<WireSpan, 'kind' | 'status' | 'attributes' | 'links'> {
  kind: string | undefined;
  failed: boolean;
  attributes: Attributes;
  resource: Attributes;
  /** The ids of the traces that it links to. */
  links: string[];
}

const KINDS = ['unspecified', 'internal', 'server', 'client', 'producer', 'consumer'];
const STATUS_ERROR = 2;

/** OTLP's JSON may give an integer as text. */
function attributesOf(pairs: KeyValues = []): Attributes {
  return Object.fromEntries(
    pairs.map(({ key, value }) => [key, 'intValue' in value ? Number(value.intValue) : Object.values(value)[0]]),
  );
}

/** Takes spans as OTLP's JSON over HTTP, from a Kith or from a collector. */
export class SpanReceiver {
  readonly requests: Arrival[] = [];
  readonly spans = new Inbox<ReceivedSpan>();
  /** While it is set, this is the answer to every request, and no span is taken. */
  fault: Raw | Promise<Raw> | undefined;
  readonly server = new LocalServer((arrival) => {
    this.requests.push(arrival);
    if (this.fault) return this.fault;
    if (arrival.path !== '/v1/traces') return new Raw(404);
    if (arrival.headers['content-type'] !== 'application/json') return new Raw(415);
    for (const { resource, scopeSpans } of (JSON.parse(arrival.body) as ExportRequest).resourceSpans)
      for (const { kind, status, attributes, links = [], ...span } of scopeSpans.flatMap(({ spans }) => spans))
        this.spans.add({
          ...span,
          kind: KINDS[kind],
          failed: status?.code === STATUS_ERROR,
          attributes: attributesOf(attributes),
          resource: attributesOf(resource.attributes),
          links: links.map(({ traceId }) => traceId),
        });
    return new Raw(200, {});
  });

  static async start(): Promise<SpanReceiver> {
    const receiver = new SpanReceiver();
    await receiver.server.start();
    return receiver;
  }
}
