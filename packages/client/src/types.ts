import type { Parsed, ROUTES, RouteName, Written } from '@kith/contracts';

// Only types come from the contracts, so that the client carries no schema at run time.
type Routes = typeof ROUTES;

export type Method = Routes[RouteName]['method'];
export type PathOf<M extends Method> = Extract<Routes[RouteName], { method: M }>['path'];

type NameOf<M extends Method, P> = {
  [N in RouteName]: Routes[N] extends { method: M; path: P } ? N : never;
}[RouteName];

type ParamsOf<P> = P extends `${string}{${infer Name}}${infer Rest}` ? Record<Name, string> & ParamsOf<Rest> : unknown;

export type Request<M extends Method, P> = ParamsOf<P> & {
  query?: Written<NameOf<M, P>, 'query'>;
  body?: Written<NameOf<M, P>, 'body'>;
  signal?: AbortSignal | undefined;
};

export type Answer<M extends Method, P> = Parsed<NameOf<M, P>, 'response'>;
