import { FILE_REVISION, iso, KithError, LIMITS, type PersonaFile } from '@kith/contracts';
import { addDays, checkExportSize, type FileFact, localTime, withFacts } from '@kith/core';
import { factsWithTopics } from '@kith/memory';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';
import { requirePersona } from '../persona/lock.ts';
import { toFile } from './file-form.ts';

const READ_AT_ONCE = 50;

/** An export starts again this many times if the persona changes while it is read. */
const RETRIES = 2;

/** Reads a persona's own facts that have not expired, oldest first and in short queries. */
export async function* ownFacts({ db, clock }: Engine, key: string): AsyncGenerator<FileFact> {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const from: number = after;
    const page = await thenRest(() => factsWithTopics(db, key, { after: from, limit: READ_AT_ONCE }));
    for (const { text, topics, pinned, origin, clientId, at, until, lore } of page) {
      if (until !== null && until <= clock.now()) continue;
      yield {
        text,
        topics,
        pinned,
        origin,
        clientId: clientId ?? undefined,
        at: iso(at),
        until: iso(until) ?? undefined,
        ...lore,
      };
    }
    after = page[READ_AT_ONCE - 1]?.ordinal;
  }
}

/** Lists the plans that a prompt shows now or later: those from yesterday on. */
export function currentPlans(
  sql: store.Sql,
  persona: store.PersonaRow,
  now: number,
  limit: number,
): Promise<store.PlanRow[]> {
  return store.listPlans(sql, persona.key, addDays(localTime(now, persona.timezone).date, -1), '9999-12-31', limit);
}

/** Stops with an error as soon as the facts would not fit in a file. */
async function fileOf(engine: Engine, persona: store.WholePersona): Promise<PersonaFile> {
  const facts: FileFact[] = [];
  const counts = { added: 0, made: 0 };
  let size = 0;
  for await (const fact of ownFacts(engine, persona.key)) {
    facts.push(fact);
    size += fact.text.length;
    checkExportSize(++counts[fact.origin === 'added' ? 'added' : 'made'], size);
  }
  const now = engine.clock.now();
  // One day too many is enough for the file to be refused when it is written.
  const plans = await currentPlans(engine.db, persona, now, LIMITS.fileDays + 1);
  const file = withFacts(toFile(persona, plans), facts, iso(now));
  const gallery = await store.listGallery(engine.db, persona.key);
  if (gallery.length === 0) return file;
  const galleryNotIncluded = gallery.map(({ name, description }) => ({ name, description }));
  return { ...file, upgradeKithIfUnknown: FILE_REVISION, galleryNotIncluded };
}

/** Gives what the operator gave and what was made of it, and nothing that was learned of users. */
export async function exportPersona(engine: Engine, id: string): Promise<PersonaFile> {
  let persona = await requirePersona(engine, id);
  for (let retries = 0; retries <= RETRIES; retries++) {
    const file = await fileOf(engine, persona);
    const latest = await requirePersona(engine, id);
    if (latest.key === persona.key && latest.version === persona.version) return file;
    persona = latest;
  }
  throw new KithError('unavailable', 'The persona kept changing while it was read. Ask for it again.');
}
