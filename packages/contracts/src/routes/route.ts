import type { z } from 'zod';

/** One operation of the HTTP API. The gateway, its OpenAPI document and the client all follow from it. */
export interface Route {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** An `{id}` in it is the operation's subject. */
  path: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  status: 200 | 201 | 202 | 204;
  response?: z.ZodType;
}
