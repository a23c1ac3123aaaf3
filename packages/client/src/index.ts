import type { KithEvent, Page, Receipt, RoomReceipt, StoredFile, Written } from '@kith/contracts';
import { KithApiError } from './errors.ts';
import { type StreamOptions, streamEvents } from './stream.ts';
import { type ClientOptions, type Outgoing, Transport } from './transport.ts';
import type {
  Answer,
  Bytes,
  DryRunAnswer,
  FilePath,
  FileRequest,
  ItemOf,
  ListPath,
  Method,
  PathOf,
  Request,
  RequestArguments,
} from './types.ts';

export type {
  ActionCall,
  ActionRequest,
  Attachment,
  Conversation,
  KithEvent,
  Message,
  Persona,
  Receipt,
  Room,
  RoomMessage,
  RoomReceipt,
  StoredFile,
} from '@kith/contracts';
export { verifyWebhook, verifyWebhookEvents, WebhookVerificationError } from './webhooks.ts';
export { type ClientOptions, KithApiError, type StreamOptions };

/** An event of a room. Its `data` has a `roomId`, and no `conversationId`. */
export type RoomEvent = Extract<KithEvent, { type: `room.${string}` }>;

async function jsonIn<T>(response: Response): Promise<T> {
  if (response.status === 204) return undefined as T;
  const text = await response.text();
  try {
    return JSON.parse(text);
  } catch {
    const detail = `${response.url} did not answer with JSON. Check that it is a Kith gateway, and read files with download().`;
    throw new KithApiError({ status: response.status, code: 'invalid_response', detail });
  }
}

/** A client for Kith's HTTP API. Its types come from the same schemas that the gateway checks requests with. */
export class KithClient {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  /** Calls any route. The path's parameters go beside `query` and `body`. */
  request<M extends Method, P extends PathOf<M>>(
    method: M,
    path: P,
    request: Request<M, P> & { query: { dryRun: 'true' } },
  ): Promise<DryRunAnswer<M, P>>;
  request<M extends Method, P extends PathOf<M>>(method: M, path: P, request: Request<M, P>): Promise<Answer<M, P>>;
  request<M extends Method, P extends PathOf<M>>(
    method: M,
    path: P,
    ...request: RequestArguments<M, P>
  ): Promise<Answer<M, P>>;
  request(method: string, path: string, request: Outgoing = {}): Promise<unknown> {
    return this.#transport.exchange(method.toLowerCase(), path, request, jsonIn);
  }

  /** Posts a user's message. The reply comes as events. */
  sendMessage(body: Written<'postMessage', 'body'>): Promise<Receipt> {
    return this.request('post', '/v1/messages', { body });
  }

  /** Posts a user's line in a room, or has a persona say exactly this text. Replies come as `room.` events. */
  sendRoomMessage(roomId: string, body: Written<'postRoomMessage', 'body'>): Promise<RoomReceipt> {
    return this.request('post', '/v1/rooms/{id}/messages', { id: roomId, body });
  }

  /** Stores a file, to attach to a message by its id. A `File` gives its own name unless you give another. */
  uploadFile(
    body: Bytes,
    { name, userId, ...limits }: Written<'uploadFile', 'query'> & Pick<Outgoing, 'signal' | 'timeoutMs'> = {},
  ): Promise<StoredFile> {
    const ownName = body instanceof File ? body.name : '';
    return this.request('post', '/v1/files', {
      body,
      query: { name: name ?? (ownName || undefined), userId },
      ...limits,
    });
  }

  /** Reads a route that answers with a file. */
  download<P extends FilePath>(path: P, request: FileRequest<P>): Promise<Blob> {
    return this.#transport.exchange('get', path, request as Outgoing, (response) => response.blob());
  }

  /** Yields each page of a list, and fetches a page only when it is needed. */
  async *pages<P extends ListPath>(path: P, ...[given]: RequestArguments<'get', P>): AsyncGenerator<Page<ItemOf<P>>> {
    const request = (given ?? {}) as Outgoing;
    const query: { cursor?: string } = { ...request.query };
    for (;;) {
      const page = await this.#transport.exchange('get', path, { ...request, query }, jsonIn<Page<ItemOf<P>>>);
      yield page;
      // The event log always has a next cursor, so its last page is the one whose cursor does not move.
      if (!page.nextCursor || page.nextCursor === query.cursor) return;
      query.cursor = page.nextCursor;
    }
  }

  /** Yields each item of a list, across its pages. */
  async *list<P extends ListPath>(path: P, ...request: RequestArguments<'get', P>): AsyncGenerator<ItemOf<P>> {
    for await (const { data } of this.pages(path, ...request)) yield* data;
  }

  /** Follows the event log. With a `roomId`, it yields only that room's events. */
  stream(options: StreamOptions & ({ roomId: string } | { roomIdPrefix: string })): AsyncGenerator<RoomEvent>;
  stream(options?: StreamOptions): AsyncGenerator<KithEvent>;
  stream(options: StreamOptions = {}): AsyncGenerator<KithEvent> {
    return streamEvents(this.#transport, options);
  }
}
