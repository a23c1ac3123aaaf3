import { Id, KithError, parseRequest, ROUTES, type Route } from '@kith/contracts';
import { isReady, type Runtime } from '@kith/runtime';
import { Hono } from 'hono';
import { z } from 'zod';
import { requireKey } from './auth.ts';
import { readJson, readUpload } from './body.ts';
import type { Env, RequestContext } from './context.ts';
import { serveDocs } from './docs.ts';
import type { Feed } from './feed.ts';
import { handlersOf } from './handlers.ts';
import { answerError, problemResponse } from './problems.ts';
import { streamEvents } from './stream.ts';

const Params = z.record(z.string(), Id);
const NO_QUERY = z.strictObject({});

const patternOf = (path: string): string => path.replace(/\{(\w+)\}/g, ':$1');

async function inputOf(c: RequestContext, route: Route): Promise<object> {
  const { incoming } = c.env;
  const params = parseRequest(Params, c.req.param());
  if (route.params) parseRequest(z.object(route.params), params);
  return {
    id: params.id,
    params,
    query: parseRequest(route.query ?? NO_QUERY, c.req.query()),
    body: route.upload
      ? await readUpload(incoming, route.upload)
      : route.body && parseRequest(route.body, await readJson(incoming)),
  };
}

function refuseOtherMethods(app: Hono<Env>, routes: Route[]): void {
  for (const path of new Set(routes.map((route) => route.path))) {
    const allow = routes.flatMap((route) => (route.path === path ? route.method.toUpperCase() : [])).join(', ');
    app.all(patternOf(path), () =>
      problemResponse(new KithError('method_not_allowed', `This route takes ${allow}.`), { allow }),
    );
  }
}

export function createApp(runtime: Runtime, apiKey: string, feed: Feed, stopping: AbortSignal): Hono<Env> {
  const app = new Hono<Env>();
  app.onError((error, c) => answerError(error, `${c.req.method} ${c.req.routePath}`, runtime.log));
  app.notFound(() => problemResponse(new KithError('not_found', 'There is no such route. /docs lists them all.')));

  app.get('/healthz', (c) => c.json({ status: 'ok' }));
  app.get('/readyz', async (c) => {
    if (await isReady(runtime)) return c.json({ status: 'ok' });
    throw new KithError('unavailable', 'The database is unavailable.', { retryAfterSeconds: 2 });
  });
  app.get('/', (c) => c.redirect('docs'));
  serveDocs(app);

  app.use('/v1/*', requireKey(apiKey));
  const { streamEvents: stream, ...plain } = ROUTES;
  app.get(stream.path, (c) => streamEvents(c, runtime, feed, parseRequest(stream.query, c.req.query()), stopping));

  const handlers = handlersOf(runtime) as Record<string, (input: never) => Promise<unknown>>;
  for (const [name, route] of Object.entries<Route>(plain)) {
    app.on(route.method, patternOf(route.path), async (c) => {
      const answer = await handlers[name]?.((await inputOf(c, route)) as never);
      if (route.download) return answer as Response;
      return route.status === 204 ? c.body(null, 204) : c.json(answer, route.status);
    });
  }
  refuseOtherMethods(app, Object.values(ROUTES));
  return app;
}
