// Times how long a reply is held up by each failure, on one process of each service with default settings.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Receipt } from '@kith/contracts';
import { Installation } from '@kith/fixtures/installation';
import { NEVER, Raw, type ThrowawayPostgres, type ThrowawayRedis } from '@kith/testkit';
import { median } from './quantile.ts';

const ROUNDS = 3;

const kith = await Installation.launch({ mode: 'fleet', fsync: true });
const { api, model, receiver } = kith;
const [postgres, redis] = [kith.postgres as ThrowawayPostgres, kith.redis as ThrowawayRedis];
await api.subscribe(receiver);
const personaId = await api.persona();
let users = 0;
const post = (): Promise<Receipt> => api.say(personaId, 'hi', { userId: `u${++users}` });

/** Milliseconds from now until the message's turn has reached the receiver, while `mend` runs. */
async function timeTo({ id }: Receipt, mend?: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await Promise.all([mend?.(), receiver.settled(id)]);
  return performance.now() - started;
}

async function inModelCall(): Promise<Receipt> {
  model.scripts.reply = () => NEVER;
  const receipt = await post();
  await model.calls.find(({ name }) => name === 'reply');
  model.reset();
  return receipt;
}

async function acceptTime(): Promise<number> {
  const times: number[] = [];
  let last: Receipt | undefined;
  for (let count = 0; count < 101; count++) {
    const started = performance.now();
    last = await post();
    times.push(performance.now() - started);
    await sleep(20);
  }
  redis.child?.signal('SIGCONT');
  if (!redis.child?.running) await redis.up();
  await receiver.settled(last?.id ?? '');
  return median(times);
}

const MEASURES: Record<string, () => Promise<number>> = {
  'median 202, all well': acceptTime,
  'median 202, Redis down': () => redis.down().then(acceptTime),
  'median 202, Redis frozen': () => {
    redis.child?.signal('SIGSTOP');
    return acceptTime();
  },
  'response worker killed in a model call': async () => {
    const worker = kith.member('response');
    return timeTo(await inModelCall(), () => worker.child.end().then(() => worker.start()));
  },
  'delivery worker killed in a request': async () => {
    receiver.respond = () => NEVER;
    const receipt = await post();
    await receiver.requests.find(({ body }) => body.includes(receipt.id));
    const worker = kith.member('delivery');
    return timeTo(receipt, () =>
      worker.child
        .end()
        .then(() => receiver.reset())
        .then(() => worker.start()),
    );
  },
  'Redis emptied, with the job in it': async () => timeTo(await inModelCall(), () => redis.command('flushall')),
  'Redis back after 5 s, empty': async () => {
    await redis.down();
    const receipt = await post();
    await sleep(5000);
    return timeTo(receipt, () => redis.up());
  },
  'Postgres back after 5 s': async () => {
    model.scripts.reply = () => postgres.down().then(() => ({ messages: ['lost'] }));
    const receipt = await post();
    await sleep(5000);
    model.reset();
    return timeTo(receipt, () => postgres.up());
  },
  'model back after 20 s': async () => {
    model.scripts.reply = () => new Raw(503);
    const receipt = await post();
    await sleep(20_000);
    model.reset();
    return timeTo(receipt);
  },
  'receiver back after 20 s': async () => {
    await receiver.server.stop();
    const receipt = await post();
    await sleep(20_000);
    return timeTo(receipt, () => receiver.server.start());
  },
};

try {
  for (const [name, measure] of Object.entries(MEASURES)) {
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      model.reset();
      times.push(await measure());
    }
    console.log(`${name}: ${times.map((ms) => `${ms.toFixed(1)} ms`).join(', ')}`);
  }
} finally {
  await kith.remove();
}
