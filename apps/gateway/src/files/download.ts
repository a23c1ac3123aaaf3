import type { Caller } from '@kith/contracts';
import { type Engine, getFile, streamFile } from '@kith/engine';
import type { RequestContext } from '../context.ts';

export async function serveFile(engine: Engine, _c: RequestContext, caller: Caller, id: string): Promise<Response> {
  const file = await getFile(engine, caller, id);
  const headers = { 'content-type': 'application/octet-stream', 'x-content-type-options': 'nosniff' };
  return new Response(streamFile(engine, file), { headers });
}
