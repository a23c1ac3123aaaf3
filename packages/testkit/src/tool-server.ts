import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { createMcpHandler, McpServer, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { type Arrival, LocalServer, Raw } from './http.ts';

export { inputRequired, type McpServer } from '@modelcontextprotocol/server';

export interface ToolServerKind {
  /** `modern` speaks the protocol of 2026, which has no handshake. The others speak that of 2025. */
  protocol: 'sessions' | 'stateless' | 'modern';
  answers: 'json' | 'sse';
}

/** An MCP server on loopback, made with the official SDK. */
export class ToolServer extends LocalServer {
  readonly arrivals: (Arrival & { rpc: string | undefined })[] = [];
  readonly sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();
  /** Comes before the SDK, as a proxy would. It gives an answer, `true` if it has answered, or nothing to pass on. */
  intercept: (rpc: string | undefined, response: ServerResponse, arrival: Arrival) => unknown = () => {};

  constructor(
    private readonly register: (server: McpServer) => void,
    private readonly kind: ToolServerKind = { protocol: 'sessions', answers: 'sse' },
  ) {
    super((arrival, response) => this.serve(arrival, response));
  }

  get url(): string {
    return `${this.origin}/mcp`;
  }

  count(rpc: string): number {
    return this.arrivals.filter((arrival) => arrival.rpc === rpc).length;
  }

  private newServer(): McpServer {
    const server = new McpServer({ name: 'tools', version: '1' });
    this.register(server);
    return server;
  }

  private async answer(request: Request): Promise<Response> {
    const { protocol, answers } = this.kind;
    if (protocol === 'modern')
      return createMcpHandler(() => this.newServer(), { responseMode: answers }).fetch(request);
    const sessionId = request.headers.get('mcp-session-id');
    if (sessionId) return this.sessions.get(sessionId)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: protocol === 'sessions' ? randomUUID : undefined,
      enableJsonResponse: answers === 'json',
      onsessioninitialized: (id) => void this.sessions.set(id, transport),
      onsessionclosed: (id) => void this.sessions.delete(id),
    });
    await this.newServer().connect(transport);
    return transport.handleRequest(request);
  }

  private async serve(arrival: Arrival, response: ServerResponse): Promise<Raw | undefined> {
    const { method, path, headers, body } = arrival;
    const rpc = body ? JSON.parse(body).method : undefined;
    this.arrivals.push({ ...arrival, rpc });
    const own = await this.intercept(rpc, response, arrival);
    if (own) return own instanceof Raw ? own : undefined;
    const init = { method, headers: headers as Record<string, string>, body: body || null };
    const answer = await this.answer(new Request(this.origin + path, init));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
    return undefined;
  }
}
