import type { z } from 'zod';

/** One operation of the HTTP API. The gateway, its OpenAPI document and the client all follow from it. */
export interface Route {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** The route's path. Its `{id}`, or else its `{userId}`, is the operation's subject. */
  path: string;
  summary: string;
  /** The path's parameters other than its subject. */
  params?: Record<string, z.ZodType>;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** If set, the body is a story, which may also be written in YAML. */
  yaml?: true;
  /** If set, the route takes a file of up to this many bytes in place of JSON. */
  upload?: number;
  /** If set, the handler reads the upload as a stream. */
  streamed?: true;
  /** If set, the route answers with a file of one of these media types. If it has a `response` too, the query chooses. */
  download?: readonly string[];
  /** If set, the route takes its subject's `version` in `If-Match`. */
  conditional?: true;
  /** If set, the route takes `dryRun=true`. It then changes nothing, and answers 200 with this. */
  dryRun?: z.ZodType;
  status: 200 | 201 | 202 | 204;
  response?: z.ZodType;
}
