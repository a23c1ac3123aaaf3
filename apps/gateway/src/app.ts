import { randomUUID } from 'node:crypto';
import {
  type Caller,
  Id,
  KithError,
  LIMITS,
  parseRequest,
  ROUTES,
  type Route,
  type RouteName,
  TOKEN_PREFIX,
} from '@kith/contracts';
import { authenticator, bearerOf, checkMayScrape, METRICS_TYPE, type Runtime, readiness } from '@kith/runtime';
import { Hono } from 'hono';
import { z } from 'zod';
import { audit } from './access/audit.ts';
import { checkRole, checkVisibility, type Request } from './access/guard.ts';
import { forUser } from './access/redaction.ts';
import { readJson, readUpload } from './body.ts';
import type { CharacterFiles } from './character-files.ts';
import { serveConsole } from './console.ts';
import type { Env, RequestContext } from './context.ts';
import { corsFor } from './cors.ts';
import { serveDocs } from './docs.ts';
import type { Feed } from './feed.ts';
import { handlersOf } from './handlers.ts';
import { serveMcp } from './mcp.ts';
import { answerError, problemResponse } from './problems.ts';
import { discardRefusedBodies } from './refused-body.ts';
import { inRequestSpan } from './request-span.ts';
import { streamEvents } from './stream.ts';
import { serveUnsubscribe } from './unsubscribe.ts';
import { answersWithVersion, etagOf, versionsIn } from './versions.ts';
import { serveWidget } from './widget.ts';

const Params = z.record(z.string(), Id);
const NO_QUERY = z.strictObject({});

const patternOf = (path: string): string => path.replace(/\{(\w+)\}/g, ':$1');

async function bodyOf(
  c: RequestContext,
  { upload, streamed, yaml, body }: Route,
  files: CharacterFiles,
): Promise<unknown> {
  if (streamed) return undefined;
  if (yaml) return files.readStory(await readUpload(c, LIMITS.storyBytes));
  return upload ? readUpload(c, upload) : body && parseRequest(body, await readJson(c));
}

async function requestOf(c: RequestContext, route: Route, files: CharacterFiles): Promise<Request> {
  const params = parseRequest(Params, c.req.param());
  if (route.params) parseRequest(z.object(route.params), params);
  return {
    id: params.id ?? params.userId,
    params,
    query: parseRequest(route.query ?? NO_QUERY, c.req.query()),
    body: await bodyOf(c, route, files),
  };
}

/**
 * Finds the request's key or token. A browser's EventSource sends no headers, so the event stream also takes a token,
 * though never a key, in its URL.
 */
function secretOf(c: RequestContext, name?: RouteName): string | undefined {
  const inUrl = name === 'streamEvents' ? c.req.query('token') : undefined;
  return bearerOf(c.env.incoming.headers.authorization) ?? (inUrl?.startsWith(TOKEN_PREFIX) ? inUrl : undefined);
}

export function createApp(
  runtime: Runtime,
  apiKey: string,
  feed: Feed,
  stopping: AbortSignal,
  files: CharacterFiles,
): Hono<Env> {
  const { db, log, metrics, config, tracer } = runtime;
  const authenticate = authenticator(runtime, apiKey);
  const handlers = handlersOf(runtime, files) as Record<string, (input: never) => Promise<unknown>>;

  async function perform(c: RequestContext, name: RouteName, route: Route, caller: Caller): Promise<Response> {
    const identify = (): Promise<Caller> => authenticate(secretOf(c, name));
    checkRole(name, caller);
    const request = await requestOf(c, route, files);
    await checkVisibility(db, name, caller, request);
    if (name === 'streamEvents') return streamEvents(c, { runtime, feed, stopping, identify, caller }, request.query);

    const ifVersion = route.conditional && versionsIn(c.req.header('if-match'));
    const answer = await handlers[name]?.({ ...request, caller, ifVersion, http: c } as never);
    if (route.dryRun && request.query.dryRun) return c.json(answer, 200);
    await audit(runtime, name, caller, request, answer);
    if (answersWithVersion(route)) c.header('etag', etagOf(answer as { version: number }));
    if (answer instanceof Response) return answer;
    return route.status === 204
      ? c.body(null, 204)
      : c.json(caller.role === 'user' ? forUser(name, answer, caller) : answer, route.status);
  }

  const app = new Hono<Env>();
  app.onError((error, c) => answerError(error, { route: c.req.routePath }, log));
  app.notFound(() => problemResponse(new KithError('not_found', 'There is no such route. /docs lists them all.')));
  app.use(discardRefusedBodies(stopping));
  app.get('/healthz', (c) => c.json({ status: 'ok' }));
  app.get('/readyz', async (c) => c.json(await readiness(runtime)));
  app.get('/metrics', async (c) => {
    checkMayScrape(await authenticate(secretOf(c)));
    return c.body(await metrics.scrape({ withBacklog: true }), 200, { 'content-type': METRICS_TYPE });
  });
  serveConsole(app);
  serveDocs(app);
  serveWidget(app);
  serveUnsubscribe(app, runtime);
  if (config.corsOrigins.length > 0) for (const path of ['/v1/*', '/mcp']) app.use(path, corsFor(config.corsOrigins));
  serveMcp(app, authenticate, config.corsOrigins, stopping);

  const routes = Object.entries<Route>(ROUTES) as [RouteName, Route][];
  for (const [name, route] of routes) {
    app.on(route.method, patternOf(route.path), async (c) => {
      const started = performance.now();
      const ids = { requestId: randomUUID(), route: name };
      c.env.outgoing.setHeader('x-request-id', ids.requestId);
      const identified = authenticate(secretOf(c, name));
      async function answer(): Promise<Response> {
        const response = await identified
          .then((caller) => perform(c, name, route, caller))
          .catch((error: unknown) => answerError(error, ids, log));
        metrics.request(name, response.status, (performance.now() - started) / 1000);
        log.debug({ ...ids, status: response.status }, 'A request was answered');
        return response;
      }
      return tracer ? inRequestSpan(tracer, { c, route, requestId: ids.requestId, identified }, answer) : answer();
    });
  }
  app.all('/v1/*', async (c) => {
    await authenticate(secretOf(c));
    const matchesPath = (path: string): boolean =>
      new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}$`).test(c.req.path);
    const allow = [
      ...new Set(routes.flatMap(([, { path, method }]) => (matchesPath(path) ? method.toUpperCase() : []))),
    ].join(', ');
    return allow
      ? problemResponse(new KithError('method_not_allowed', `This route takes ${allow}.`), { allow })
      : c.notFound();
  });
  return app;
}
