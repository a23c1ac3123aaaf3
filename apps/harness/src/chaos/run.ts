import { setTimeout as sleep } from 'node:timers/promises';
import { type Page, SERVICES, type TurnSummary } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { Installation, type Role } from '@kith/fixtures/installation';
import { seededRandom } from '@kith/testkit';
import { check } from './checker.ts';
import { NAMES } from './evidence.ts';
import { faultsOf } from './faults.ts';
import { chat, type User } from './traffic.ts';
import { Witness } from './witness.ts';

export interface Plan {
  seed: number;
  conversations: number;
  /** Each has three personas, and three users who also have a direct chat. */
  rooms: number;
  messagesEach: number;
  /** About how long the users write. Faults go on until they have finished, and each kind has struck. */
  spanMs: number;
}

const DRAIN_WITHIN_MS = 300_000;

/** Retries failed turns, as an operator would, until no turn is open and no delivery is pending. */
async function drain(api: Api, webhookId: string): Promise<number> {
  const any = async (path: string): Promise<boolean> =>
    (await api.get<Page<unknown>>(`${path}&limit=1`)).data.length > 0;
  const busy = [
    ...['waiting', 'recalling', 'drafting', 'sending'].map((state) => `/v1/turns?state=${state}`),
    `/v1/webhooks/${webhookId}/deliveries?status=pending`,
  ];
  let retried = 0;
  for (let quiet = 0, deadline = Date.now() + DRAIN_WITHIN_MS; quiet < 2 && Date.now() < deadline; await sleep(1000)) {
    const before = retried;
    for (const { id } of await api.all<TurnSummary>('/v1/turns?state=failed')) {
      if ((await api.raw('POST', `/v1/turns/${id}/retry`)).status === 202) retried += 1;
    }
    quiet = retried > before || (await Promise.all(busy.map(any))).includes(true) ? 0 : quiet + 1;
  }
  return retried;
}

const RESPONDS = ['natural', 'mentioned', 'all'];

/** Makes rooms of each kind that answers by itself, and gives their users. Each room shares a user with the next. */
async function openRooms(api: Api, personas: string[], count: number): Promise<{ roomId: string; userId: string }[]> {
  const users = [];
  for (let index = 0; index < count; index++) {
    const roomId = `r${index}`;
    const personaIds = personas.filter((_, at) => at !== index % personas.length);
    await api.post('/v1/rooms', { id: roomId, personaIds, respond: RESPONDS[index % RESPONDS.length] });
    users.push(...[0, 1, 2].map((at) => ({ roomId, userId: `u${2 * index + at}` })));
  }
  return users;
}

async function torment(kith: Installation, plan: Plan, say: (line: string) => void): Promise<Record<string, string[]>> {
  const { api } = kith;
  const random = seededRandom(plan.seed);
  const witness = new Witness(kith.model, kith.receiver, seededRandom(plan.seed + 1), 600);
  const webhookId = await api.subscribe(kith.receiver);
  const personas = await Promise.all(
    ['instant', 'brisk', 'brisk', 'brisk'].map((pace, at) =>
      api.persona({ displayName: NAMES[at], pace, disclosure: 'message' }),
    ),
  );
  const gateways = kith.members.filter(({ role }) => role === 'gateway').map(({ url }) => new Api(url));

  let writing = true;
  const chats = [
    ...Array.from({ length: plan.conversations }, (_, index) => ({
      personaId: personas[index % personas.length] as string,
      userId: `u${index}`,
    })),
    ...(await openRooms(api, personas, plan.rooms)),
  ];
  const users = chats.map((each): User => ({ ...each, random: seededRandom(Math.floor(random() * 2 ** 31)) }));
  const traffic = Promise.all(
    users.map((user) => chat(gateways, user, plan.messagesEach, plan.spanMs, witness)),
  ).finally(() => {
    writing = false;
  });
  traffic.catch(() => {});

  let struck = 0;
  for (let round = 0; round === 0 || writing; round++) {
    for (const fault of faultsOf(kith, witness, random)) {
      if (round > 0 && !writing) break;
      await sleep(500 + random() * 3000);
      say(`${witness.accepted.length} accepted, ${witness.delivered.length} delivered: ${fault.name}`);
      await fault.inject();
      struck += 1;
    }
  }
  await traffic;
  say('All is mended. Waiting for the backlog');
  const retried = await drain(api, webhookId);

  const evidence = await witness.evidence(api);
  const interrupted = evidence.log.filter(({ data }) => 'outcome' in data && data.outcome === 'interrupted').length;
  const repeats = evidence.delivered.length - new Set(evidence.delivered.map(({ id }) => id)).size;
  const revised = evidence.accepted.filter(({ editedTo, isDeleted }) => editedTo || isDeleted).length;
  say(
    `${evidence.accepted.length} messages, ${revised} edited or deleted, ${evidence.regenerated.length} regenerations, ${struck} faults, ${witness.calls} model calls, ${interrupted} interruptions, ${retried} turns retried, ${evidence.log.length} events, ${repeats} delivered again`,
  );
  const dead = kith.members
    .filter(({ child }) => !child.running)
    .map(({ role, child }) => `${role} ended: ${child.output.slice(-2000)}`);
  return { ...check(evidence), ...(dead.length > 0 ? { stillRunning: dead } : {}) };
}

/** Two of every service, under traffic and faults. Gives the promises that were broken. */
export async function runChaos(plan: Plan, say: (line: string) => void): Promise<Record<string, string[]>> {
  const roles: Role[] = ['gateway', ...SERVICES];
  const env = { KITH_MODEL_TIMEOUT_SECONDS: '5', KITH_WEBHOOK_TIMEOUT_SECONDS: '5' };
  const kith = await Installation.launch({ mode: 'fleet', roles: [...roles, ...roles], env, fsync: true });
  try {
    return await torment(kith, plan, say);
  } finally {
    await kith.remove();
  }
}
