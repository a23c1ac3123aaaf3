import { setTimeout as sleep } from 'node:timers/promises';
import { type Random, SERVICES } from '@kith/contracts';
import type { Installation, Member, Role } from '@kith/fixtures/installation';
import type { ThrowawayPostgres, ThrowawayRedis } from '@kith/testkit';
import type { Condition, Witness } from './witness.ts';

export interface Fault {
  name: string;
  /** Breaks something, and mends it before it resolves. */
  inject(): Promise<void>;
}

/** Past BullMQ's lock and its stall check, and past a delivery's lease. */
const FREEZE_MS = 17_000;

/** One fault of every kind, in an order that follows from the seed. */
export function faultsOf(kith: Installation, witness: Witness, random: Random): Fault[] {
  const [postgres, redis] = [kith.postgres as ThrowawayPostgres, kith.redis as ThrowawayRedis];
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)] as T;
  const one = (role: Role): Member => pick(kith.members.filter((member) => member.role === role));

  function spell(name: string, ms: number, begin: () => unknown, end: () => unknown): Fault {
    const lasting = ms * (0.75 + random() / 2);
    return {
      name,
      async inject() {
        await begin();
        await sleep(lasting);
        await end();
      },
    };
  }
  const put = (part: 'model' | 'receiver', condition: Condition, ms: number): Fault =>
    spell(
      `${part} ${condition}`,
      ms,
      () => Object.assign(witness, { [part]: condition }),
      () => Object.assign(witness, { [part]: 'well' }),
    );
  const kill = (member: Member): Fault =>
    spell(
      `kill -9 ${member.role}`,
      500,
      () => member.child.end(),
      () => member.start(),
    );
  const frozen = one(pick(['memory', 'response', 'delivery'] as const));

  const faults: Fault[] = [
    ...(['gateway', ...SERVICES] as const).map((role) => kill(one(role))),
    spell(
      `${frozen.role} frozen`,
      FREEZE_MS / 0.75,
      () => frozen.child.signal('SIGSTOP'),
      () => frozen.child.signal('SIGCONT'),
    ),
    spell(
      'Redis restarted empty',
      2000,
      () => redis.down(),
      () => redis.up(),
    ),
    spell(
      'Redis frozen',
      3000,
      () => redis.child?.signal('SIGSTOP'),
      () => redis.child?.signal('SIGCONT'),
    ),
    spell(
      'Postgres restarted',
      2000,
      () => postgres.down(),
      () => postgres.up(),
    ),
    spell(
      'connections cut',
      500,
      () => postgres.cutConnections(),
      () => redis.cutConnections(),
    ),
    put('model', 'failing', 3000),
    put('model', 'hanging', 3000),
    put('model', 'refusing', 1000),
    put('receiver', 'failing', 3000),
    put('receiver', 'hanging', 3000),
    spell(
      'receiver down',
      3000,
      () => kith.receiver.server.stop(),
      () => kith.receiver.server.start(),
    ),
  ];
  return faults
    .map((fault) => ({ fault, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ fault }) => fault);
}
