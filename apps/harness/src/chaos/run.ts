import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Random, SERVICES } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { Installation, type Role } from '@kith/fixtures/installation';
import { seededRandom } from '@kith/testkit';
import { type Broken, checkAll } from './checker.ts';
import { Client, waitUntil } from './client.ts';
import { type Endpoints, openEndpoints } from './endpoints.ts';
import type { Booked } from './evidence.ts';
import { faultsOf } from './faults.ts';
import { gather } from './gather.ts';
import { Journal } from './journal.ts';
import { logKeeper } from './logs.ts';
import { MODELS, playModels } from './model.ts';
import { doRound, follow, unfinished } from './operator.ts';
import { Stage } from './stage.ts';
import { chat, MESSAGES_EACH, write } from './traffic.ts';
import { bookTriggers, isOver } from './triggers.ts';
import { CHATTERS, openVillage } from './village.ts';

export interface Plan {
  seed: number;
  /** The least that the users write. Faults go on until they have finished, and each kind has struck. */
  messages: number;
  /** Where the evidence and the logs go. */
  folder: string;
  say(line: string): void;
}

interface Run extends Plan {
  kith: Installation;
  client: Client;
  stage: Stage;
  endpoints: Endpoints;
}

/** These offer about 90 messages a second. */
const VILLAGES_AT_ONCE = 30;
const MOST_COMPLAINTS = 50;
const DRAIN_WITHIN_MS = 300_000;

const noting = ({ complaints }: Stage, work: Promise<unknown>): Promise<unknown> =>
  work.catch((error: Error) => complaints.push(error.stack ?? error.message));

/** Each user writes once, then the triggers are set, and then the users go on. Gives the triggers. */
async function live({ client, stage, endpoints }: Run, index: number, random: Random): Promise<Booked[]> {
  const users = await openVillage(client, index, `${endpoints.server.origin}/action`, random);
  try {
    await Promise.all(users.map((user) => sleep(user.random() * 2000).then(() => write(user, { mayAct: true }))));
    const booked = await bookTriggers(client, users, Date.now(), random);
    await Promise.all(users.map((user) => noting(stage, chat(user, stage))));
    return booked;
  } finally {
    for (const user of users) user.leave();
  }
}

/** Runs the villages, each as soon as there is a place for it, and gives their triggers. */
async function liveAll(run: Run): Promise<Booked[]> {
  const { seed, messages, stage } = run;
  const villages = Math.ceil(messages / (CHATTERS * MESSAGES_EACH));
  const booked: Booked[] = [];
  let next = 0;
  async function host(place: number): Promise<void> {
    await sleep(place * 1000);
    while (next < villages && stage.complaints.length < MOST_COMPLAINTS) {
      const index = next++;
      const living = live(run, index, seededRandom(seed + 1_000_003 * (index + 1)));
      await noting(
        stage,
        living.then((own) => booked.push(...own)),
      );
    }
  }
  await Promise.all(Array.from({ length: Math.min(villages, VILLAGES_AT_ONCE) }, (_, place) => host(place)));
  return booked;
}

/** Strikes with one fault after another while the users write. Gives how often each kind met traffic. */
async function torment(run: Run, isWriting: () => boolean): Promise<Record<string, number>> {
  const { kith, stage, endpoints, seed, messages, say } = run;
  const random = seededRandom(seed);
  const struck: Record<string, number> = {};
  const started = Date.now();
  try {
    do {
      for (const { name, victim, inject } of faultsOf(kith, stage, endpoints.server, random)) {
        struck[name] ??= 0;
        const { accepted } = stage;
        await sleep(500 + random() * 2500);
        await waitUntil(() => stage.accepted > accepted || !isWriting(), 30_000);
        if (!isWriting()) continue;
        const rate = Math.round((1000 * stage.accepted) / (Date.now() - started));
        const progress = `${stage.accepted} of ${messages} messages, ${rate} a second, ${stage.awaited.size} awaited`;
        say(`${progress}: ${name}${victim ? ` (${victim.role}-${victim.port})` : ''}`);
        if (await inject()) struck[name] += 1;
      }
      stage.hasEveryFaultStruck = true;
    } while (isWriting());
  } finally {
    stage.hasEveryFaultStruck = true;
  }
  return struck;
}

/** Waits until every trigger is over, and nothing else is left on two looks in a row. */
async function drain({ client, stage, endpoints }: Run, booked: Booked[]): Promise<void> {
  let left: string[] = [];
  let cleanLooks = 0;
  async function isDrained(): Promise<boolean> {
    while (booked[0] && (await isOver(client, booked[0]))) booked.shift();
    left = booked[0] ? [`The trigger ${booked[0].id}`] : await unfinished(client, endpoints.webhookIds);
    cleanLooks = left.length === 0 ? cleanLooks + 1 : 0;
    return cleanLooks === 2;
  }
  if (!(await waitUntil(isDrained, DRAIN_WITHIN_MS, 1000)))
    stage.complaints.push(`Kith did not finish within five minutes: ${left.join('; ')}`);
}

async function play(run: Run): Promise<Broken> {
  const { kith, client, stage, seed, say } = run;
  let phase: 'writing' | 'draining' | 'over' = 'writing';
  const random = seededRandom(seed + 2);
  async function operate(): Promise<void> {
    for (; phase !== 'over'; await sleep(1000)) await noting(stage, doRound(client, random));
  }
  const operating = Promise.all([
    operate(),
    noting(
      stage,
      follow(client, () => phase !== 'over'),
    ),
  ]);
  const living = liveAll(run).finally(() => {
    phase = 'draining';
  });
  const struck = await torment(run, () => phase === 'writing');
  say('All is mended. Waiting for the backlog');
  await noting(stage, drain(run, await living));
  const endedAt = Date.now();
  phase = 'over';
  await operating;

  say('Reading the evidence');
  await gather(client);
  for (const { role, port, child } of kith.members)
    if (!child.running) stage.complaints.push(`${role}-${port} ended by itself`);
  const { broken, counts } = checkAll(stage, struck, endedAt);
  say(
    `The run had:\n${Object.entries(counts)
      .map(([kind, count]) => `  ${count} ${kind}`)
      .join('\n')}`,
  );
  return broken;
}

/** Two of every service, under traffic and faults. Gives the promises that were broken. */
export async function runChaos(plan: Plan): Promise<Broken> {
  const roles: Role[] = ['gateway', ...SERVICES];
  const env = { KITH_MODEL_TIMEOUT_SECONDS: '5', KITH_WEBHOOK_TIMEOUT_SECONDS: '5' };
  const config = (): object => ({ models: MODELS });
  const kith = await Installation.launch({ mode: 'fleet', roles: [...roles, ...roles], env, config, fsync: true });
  const stage = new Stage(new Journal(join(plan.folder, 'evidence')));
  const keepLogs = logKeeper(kith, join(plan.folder, 'logs'));
  const keeping = setInterval(keepLogs, 500);
  try {
    playModels(kith.model, stage, seededRandom(plan.seed + 1), 600);
    const gateways = kith.members.filter(({ role }) => role === 'gateway').map(({ url }) => new Api(url));
    const endpoints = await openEndpoints(kith.api, stage, kith.receiver);
    const run = { ...plan, kith, stage, endpoints, client: new Client(gateways, stage) };
    return await play(run).finally(() => endpoints.server.stop());
  } finally {
    clearInterval(keeping);
    keepLogs();
    stage.journal.flush();
    await kith.remove();
  }
}
