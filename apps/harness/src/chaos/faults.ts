import { setTimeout as sleep } from 'node:timers/promises';
import { type Random, SERVICES } from '@kith/contracts';
import type { Installation, Member, Role } from '@kith/fixtures/installation';
import type { LocalServer, ThrowawayPostgres, ThrowawayRedis } from '@kith/testkit';
import { waitUntil } from './client.ts';
import type { Condition, Stage } from './stage.ts';

export interface Fault {
  name: string;
  /** The process that it strikes, if that is drawn. */
  victim?: Member;
  /** Breaks something, and mends it before it resolves. It gives false if no request met the fault. */
  inject(): Promise<boolean>;
}

/** Past BullMQ's lock and its stall check, and past a delivery's lease. */
const FREEZE_MS = 17_000;

const MET_WITHIN_MS = 30_000;

/** One fault of every kind, in an order that follows from the seed. */
export function faultsOf(kith: Installation, stage: Stage, receiver: LocalServer, random: Random): Fault[] {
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
        return true;
      },
    };
  }
  /** The condition lasts until a request has met it. */
  const put = (part: 'model' | 'receiver', condition: Condition, ms: number): Fault => ({
    name: `${part} ${condition}`,
    async inject() {
      const played = Object.assign(stage[part], { condition, suffered: 0 });
      await sleep(ms);
      const wasMet = await waitUntil(() => played.suffered > 0, MET_WITHIN_MS);
      played.condition = 'well';
      return wasMet;
    },
  });
  const kill = (member: Member): Fault => ({
    ...spell(
      `kill -9 ${member.role}`,
      500,
      async () => {
        if (!member.child.running) stage.complaints.push(`${member.role}-${member.port} ended by itself`);
        await member.child.end();
      },
      () => member.start(),
    ),
    victim: member,
  });
  const frozen = one(pick(SERVICES));

  const faults: Fault[] = [
    ...(['gateway', ...SERVICES] as const).map((role) => kill(one(role))),
    {
      ...spell(
        'a worker frozen',
        FREEZE_MS / 0.75,
        () => frozen.child.signal('SIGSTOP'),
        () => frozen.child.signal('SIGCONT'),
      ),
      victim: frozen,
    },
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
      () => receiver.stop(),
      () => receiver.start(),
    ),
  ];
  return faults
    .map((fault) => ({ fault, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ fault }) => fault);
}
