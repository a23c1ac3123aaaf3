import { OpenAPIHono, type RouteConfig } from '@hono/zod-openapi';
import { ActionRequest, EventBatch, Problem, ROUTES, type Route, type RouteName, VERSION } from '@kith/contracts';
import { z } from 'zod';
import { POLICY } from './access/policy.ts';
import { answersWithVersion } from './versions.ts';

const DESCRIPTION = `Post a user's message, and get the persona's reply as events: by signed webhook, by polling or as a stream.

Fields, event types and enum values may be added in later releases. Ignore those that you do not know.`;

type Content = Record<string, { schema: { type: 'string'; format: 'binary' } }>;

const IF_MATCH = z.object({
  'If-Match': z.string().optional().describe('The `ETag` that the change is based on. If it is not current, 412.'),
});
const ETAG = { ETag: { description: 'The `version`, in quotes.', schema: { type: 'string' } } } as const;

/** Describes each true-or-false query parameter as a boolean, since its default would not fit the type `string`. */
function withBooleans({ shape }: z.ZodObject): z.ZodObject {
  const fields = Object.entries<z.ZodType>(shape).map(([name, field]) => [
    name,
    field.safeParse('true').data === true ? field.meta({ ...field.meta(), type: 'boolean' }) : field,
  ]);
  return z.object(Object.fromEntries(fields));
}

function describe(name: string, route: Route): RouteConfig {
  const { method, path, summary, query, body, upload, download, conditional, dryRun, status, response } = route;
  const file = (types: readonly string[]): Content =>
    Object.fromEntries(types.map((type) => [type, { schema: { type: 'string', format: 'binary' } }]));
  const params = [...path.matchAll(/\{(\w+)\}/g)].map(([, param]) => [param, z.string()]);
  const { roles, fleetWide } = POLICY[name as RouteName];
  const mediaType = name === 'streamEvents' ? 'text/event-stream' : 'application/json';
  return {
    operationId: name,
    method,
    path,
    summary,
    description: `Roles: ${['admin', ...roles].join(', ').replace('user', 'a browser token')}.${fleetWide ? ' Not for a key that is bound to personas.' : ''}`,
    tags: [path.split('/')[2] ?? ''],
    request: {
      params: z.object(Object.fromEntries(params)),
      query: query && withBooleans(query),
      headers: conditional && IF_MATCH,
      body: upload
        ? { required: true, content: file(['application/octet-stream']) }
        : body && {
            required: !body.safeParse({}).success,
            content: {
              'application/json': { schema: body },
              ...(route.yaml && { 'application/yaml': { schema: body } }),
            },
          },
    },
    responses: {
      [status]: {
        description: 'Success',
        headers: answersWithVersion(route) ? ETAG : undefined,
        content: (response || download) && {
          ...(response && { [mediaType]: { schema: response } }),
          ...file(download ?? []),
        },
      },
      ...(dryRun && { 200: { description: 'A dry run', content: { 'application/json': { schema: dryRun } } } }),
      default: { description: 'A problem', content: { 'application/problem+json': { schema: Problem } } },
    },
  };
}

/** The generator writes a nullable component as an `allOf` of it and null, which null does not satisfy. */
function withNullableRefs(_key: string, schema: { allOf?: { type?: string[] }[] } | null): unknown {
  const { allOf: [ref, { type, ...rest } = {}] = [], ...outer } = schema ?? {};
  const isNullableRef = type?.includes('null') && !('properties' in rest);
  return isNullableRef ? { ...outer, ...rest, anyOf: [ref, { type: 'null' }] } : schema;
}

/** Builds the OpenAPI document from the same schemas that check the requests. */
export function openApiDocument(): object {
  const api = new OpenAPIHono();
  api.openAPIRegistry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
  for (const [name, route] of Object.entries(ROUTES)) api.openAPIRegistry.registerPath(describe(name, route));
  api.openAPIRegistry.registerWebhook({
    method: 'post',
    path: 'actionCall',
    summary: "What an action's URL gets, signed as a webhook is",
    security: [],
    request: { body: { required: true, content: { 'application/json': { schema: ActionRequest } } } },
    responses: { '2XX': { description: 'The result, which the model is shown' } },
  });
  api.openAPIRegistry.registerWebhook({
    method: 'post',
    path: 'eventBatch',
    summary: 'What a webhook endpoint with `batched` gets, in place of single events',
    security: [],
    request: { body: { required: true, content: { 'application/json': { schema: EventBatch } } } },
    responses: { '2XX': { description: 'Every event of the batch is taken' } },
  });
  const document = api.getOpenAPI31Document({
    openapi: '3.1.0',
    info: { title: 'Kith', version: VERSION, description: DESCRIPTION, license: { name: 'MIT' } },
    security: [{ key: [] }],
  });
  return JSON.parse(JSON.stringify(document), withNullableRefs);
}
