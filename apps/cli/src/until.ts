import type { KithClient, KithEvent } from '@kith/client';

type Watch = { personaId?: string; conversationId?: string; signal?: AbortSignal };

/**
 * Gives the first result of `look`, which runs after each event and each time the stream opens, so that nothing that
 * happened before is missed. Undefined on abort.
 */
export async function until<T>(
  kith: KithClient,
  watch: Watch,
  look: (event?: KithEvent) => Promise<T | undefined>,
): Promise<T | undefined> {
  const done = new AbortController();
  const signal = watch.signal ? AbortSignal.any([watch.signal, done.signal]) : done.signal;
  return new Promise<T | undefined>((resolve, reject) => {
    const check = (event?: KithEvent): Promise<void> =>
      look(event).then((result) => (result === undefined ? undefined : resolve(result)), reject);
    async function follow(): Promise<undefined> {
      for await (const event of kith.stream({ ...watch, signal, onConnection: (open) => open && check() }))
        await check(event);
    }
    follow().then(resolve, reject);
  }).finally(() => done.abort());
}
