import { setTimeout as sleep } from 'node:timers/promises';
import type { Chat } from '../outside.ts';
import { settled } from '../population.ts';
import { figure, figures, progress } from '../report.ts';
import type { Rig } from '../rig.ts';
import { bulkLoad, whileLoading } from './bulk-load.ts';
import { type Copied, copiesOf, listOfCopies, originalId } from './copies.ts';
import { originalOf, readRows, readTables, type Table } from './originals.ts';
import { SCENES, setStage } from './scenes.ts';

/** Foreign keys are checked in a fleet of up to this size. A larger one is made in the same way. */
const CHECKED_UP_TO = 100_000;

type Counts = Record<'personas' | 'turns', number>;

async function countsIn({ postgres }: Rig): Promise<Counts> {
  const [counts] = await postgres.query<Counts>(
    'select (select count(*) from personas)::int as personas, (select count(ended_at) from turns)::int as turns',
  );
  return counts as Counts;
}

/** Resolves once no step is due, every event has its position and all usage is summed. */
async function tidied(rig: Rig): Promise<void> {
  await settled(rig);
  await rig.kith.api.get('/v1/events?limit=1');
  while ((await rig.postgres.query('select from usage_log')).length > 0) await sleep(100);
}

/** Plays every scene once, with a scripted model, and works out how many copies of each make a fleet of this size. */
async function playScenes(rig: Rig, tables: Table[], size: number): Promise<Copied[]> {
  const { kith, postgres, outside, endpointId } = rig;
  await kith.end('SIGKILL');
  await Promise.all(kith.members.map((member) => member.start({ KITH_MODEL_URL: kith.model.url })));
  kith.receiver.secret = outside.secret;
  await kith.api.patch(`/v1/webhooks/${endpointId}`, { url: kith.receiver.url });
  await setStage(kith);
  await tidied(rig);

  const scenes: Copied[] = [];
  const missing: Counts = { personas: size, turns: size };
  for (const { name, share, play } of SCENES) {
    const [from, rows, before] = [Date.now(), await readRows(postgres, tables), await countsIn(rig)];
    await play(kith.api, originalId(name));
    await tidied(rig);
    const after = await countsIn(rig);
    const made: Counts = { personas: after.personas - before.personas, turns: after.turns - before.turns };
    const count = Math.ceil(typeof share === 'number' ? share * size : missing[share.fills] / made[share.fills]);
    missing.personas -= count * made.personas;
    missing.turns -= count * made.turns;
    const original = originalOf(originalId(name), rows, await readRows(postgres, tables));
    scenes.push({ ...original, name, count, from, until: Date.now() });
  }
  await kith.api.patch(`/v1/webhooks/${endpointId}`, { url: outside.receiver.origin });
  return scenes;
}

/** These rows sum up others, so they are worked out and not copied. */
const SUMS = `update event_log set head = (select max(position) from events);
  delete from persona_counts;
  insert into persona_counts select 0, count(*) from personas;
  delete from usage_totals;
  insert into usage_totals select day, purpose, model, variant, sum(calls), sum(input_tokens), sum(cached_tokens),
    sum(output_tokens), sum(images), sum(cost) from usage_days group by 1, 2, 3, 4`;

/** Fills an installation with this many personas and as many past turns. Gives its ordinary chats. */
export async function buildFleet(rig: Rig, size: number): Promise<Chat[]> {
  const { kith, postgres } = rig;
  progress(`making ${figure(size)} personas and as many past turns`);
  const tables = await readTables(postgres);
  const scenes = await playScenes(rig, tables, size);
  await kith.end('SIGTERM');
  await whileLoading(postgres, async () => {
    await postgres.query(listOfCopies(scenes));
    const queries = tables.map((table): [Table, string | undefined] => [table, copiesOf(table, scenes)]);
    await bulkLoad(postgres, queries, { checkReferences: size <= CHECKED_UP_TO });
    await postgres.query(`drop table copies; ${SUMS}`);
  });
  await kith.start();

  const [stored] = await postgres.query<Record<string, number>>(
    `select reltuples::float8 as events, pg_database_size(current_database()) / 1e9::float8 as "GB" from pg_class where relname = 'events'`,
  );
  const counts = await countsIn(rig);
  if (Math.min(counts.personas, counts.turns) < size) throw new Error(`The fleet is too small: ${figures(counts)}.`);
  progress(figures({ ...counts, ...stored }));
  const chats = scenes.find(({ name }) => name === 'chat')?.count ?? 0;
  return Array.from({ length: chats }, (_, n) => ({ personaId: `chat-${n}`, userId: `chat-${n}-user` }));
}
