import { subscribe, unsubscribe } from 'node:diagnostics_channel';

const REQUESTS = 'undici:request:create';

/**
 * Watches the requests of one model call, since an adapter gets round a refused schema without a word. The function
 * that it returns ends the watch, and says whether the call began with a schema and ended without one.
 */
export function watchSchemaRefusal(): () => boolean {
  const withSchema: boolean[] = [];
  const onRequest = (message: unknown): void => {
    const { request } = message as { request: { body: unknown } };
    withSchema.push(String(request.body).includes('"type":"json_schema"'));
  };
  subscribe(REQUESTS, onRequest);
  return () => {
    unsubscribe(REQUESTS, onRequest);
    return withSchema.at(0) === true && withSchema.at(-1) === false;
  };
}
