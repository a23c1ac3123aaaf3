import { Installation, type Options } from '@kith/fixtures/installation';
import type { Child, ThrowawayPostgres, ThrowawayRedis } from '@kith/testkit';
import { Outside } from './outside.ts';

/** What takes messages: Kith, or the floor. */
export interface Subject {
  url: string;
  processes: { role: string; child: Child }[];
}

export interface Rig extends Subject {
  kith: Installation;
  outside: Outside;
  endpointId: string;
  /** Absent in embedded mode, as is `redis`. */
  postgres: ThrowawayPostgres;
  redis: ThrowawayRedis;
}

/** Runs `work` on a new Kith with default settings, whose one endpoint takes `message.sent`. */
export async function withRig<T>(options: Options, work: (rig: Rig) => Promise<T>): Promise<T> {
  const outside = await new Outside().start();
  const kith = await Installation.launch({
    mode: 'fleet',
    fsync: true,
    // A generated plan would put personas to sleep in the middle of a run.
    config: () => ({ models: { initialization: 'offline', schedule: 'off' } }),
    ...options,
    env: { KITH_MODEL_URL: `${outside.model.origin}/v1`, ...options.env },
  });
  try {
    const endpoint = { url: outside.receiver.origin, events: ['message.sent'] };
    const { id: endpointId, secret } = await kith.api.post<{ id: string; secret: string }>('/v1/webhooks', endpoint);
    outside.secret = secret;
    const { postgres, redis } = kith as Pick<Rig, 'postgres' | 'redis'>;
    const value = await work({
      kith,
      outside,
      endpointId,
      postgres,
      redis,
      url: kith.api.url,
      processes: kith.members,
    });
    const complaint = /.*"level":[45]0.*/.exec(kith.output);
    if (complaint) throw new Error(`Kith complained during this measure: ${complaint[0]}`);
    return value;
  } finally {
    await kith.remove();
    await outside.stop();
  }
}
