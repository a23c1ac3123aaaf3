import type { Parsed, ROUTES, RouteName, Written } from '@kith/contracts';

// Only types come from the contracts, so that the client carries no schema at run time.
type Routes = typeof ROUTES;

/** A stream may be a web stream or one of Node's. */
export type Bytes = Blob | ArrayBuffer | Uint8Array | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

export type Method = Routes[RouteName]['method'];
export type PathOf<M extends Method> = Extract<Routes[RouteName], { method: M }>['path'];

type NameOf<M extends Method, P> = {
  [N in RouteName]: Routes[N] extends { method: M; path: P } ? N : never;
}[RouteName];

type ParamsOf<P> = P extends `${string}{${infer Name}}${infer Rest}` ? Record<Name, string> & ParamsOf<Rest> : unknown;

export type Request<M extends Method, P> = ParamsOf<P> & {
  query?: Written<NameOf<M, P>, 'query'>;
  body?: Routes[NameOf<M, P>] extends { upload: number }
    ? Bytes
    : Written<NameOf<M, P>, 'body'> | (Routes[NameOf<M, P>] extends { yaml: true } ? Bytes : never);
  /** The `version` that a change is based on. If it is no longer the current one, the call fails with 412. */
  ifMatch?: Routes[NameOf<M, P>] extends { conditional: true } ? number | undefined : never;
  /** The time limit of each try, in place of the client's. */
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
};

export type Answer<M extends Method, P> = Parsed<NameOf<M, P>, 'response'>;

/** The answer to a call with `dryRun=true`. */
export type DryRunAnswer<M extends Method, P> = Parsed<NameOf<M, P>, 'dryRun'>;

/** The request may be left out where the path has no parameter. */
export type RequestArguments<M extends Method, P> = P extends `${string}{${string}`
  ? [request: Request<M, P>]
  : [request?: Request<M, P>];

export type FilePath = Extract<Routes[RouteName], { download: unknown }>['path'];

/** A route that also answers with JSON gives its file only for this `format`. */
export type FileRequest<P> = Request<'get', P> &
  (Answer<'get', P> extends undefined ? unknown : { query: { format: 'jsonl' } });

export type ListPath = {
  [P in PathOf<'get'>]: Answer<'get', P> extends { data: unknown[] } ? P : never;
}[PathOf<'get'>];

export type ItemOf<P> = Answer<'get', P> extends { data: (infer Item)[] } ? Item : never;
