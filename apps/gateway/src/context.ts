import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';

export interface Env {
  Bindings: HttpBindings;
}

export type RequestContext = Context<Env>;
