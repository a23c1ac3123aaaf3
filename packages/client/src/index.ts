import type { KithEvent } from '@kith/contracts';
import { type StreamOptions, streamEvents } from './stream.ts';
import { type ClientOptions, exchange } from './transport.ts';
import type { Answer, Method, PathOf, Request } from './types.ts';

export { type ClientOptions, KithApiError } from './transport.ts';

/** The HTTP API, typed from the contracts. */
export class KithClient {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  async request<M extends Method, P extends PathOf<M>>(
    method: M,
    path: P,
    request: Request<M, P>,
  ): Promise<Answer<M, P>> {
    const response = await exchange(this.#options, method, path, request as object);
    return (response.status === 204 ? undefined : await response.json()) as Answer<M, P>;
  }

  stream(options: StreamOptions = {}): AsyncGenerator<KithEvent> {
    return streamEvents(this.#options, options);
  }
}
