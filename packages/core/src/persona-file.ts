// Kith's own file keeps a persona's facts in four lists, and the persona has them in one order, which prompts follow.
import { type Hints, type LoreFields, loreOf, type NewPersona, type PersonaFile } from '@kith/contracts';

/** A fact of any of a file's lists. */
export interface FileFact extends LoreFields {
  text: string;
  topics: string[];
  pinned: boolean;
  /** `added`, `seed`, or `plan` with the plan's date. */
  origin: string;
  clientId?: string | undefined;
  at?: string | undefined;
  until?: string | undefined;
}

/** Gives the settings that the operator gave, as a request to create the persona has them. */
export function settingsIn(file: PersonaFile): Omit<NewPersona, 'id' | 'generateImage'> {
  const {
    kith: _format,
    upgradeKithIfUnknown: _revision,
    id: _id,
    facts: _facts,
    expiringFacts: _expiring,
    lore: _lore,
    galleryNotIncluded: _gallery,
    generated: _generated,
    ...settings
  } = file;
  return settings;
}

/** Lists all of a file's facts in the persona's order. Those that name no place fill the gaps, in the file's order. */
export function factsIn({ facts, expiringFacts = [], lore = [], generated }: PersonaFile): FileFact[] {
  const lasting = facts.map((fact, index) => ({ ...fact, origin: 'added', at: generated?.factDates[index] }));
  const added = [...expiringFacts, ...lore].map((fact) => ({ ...fact, origin: 'added' }));
  const placed = [...added, ...(generated?.facts ?? [])]
    .map(({ place = Number.MAX_SAFE_INTEGER, ...fact }) => ({ place, fact }))
    .sort((a, b) => a.place - b.place);
  const all: FileFact[] = [];
  let taken = 0;
  for (const { place, fact } of placed) {
    while (all.length < place && taken < lasting.length) all.push(lasting[taken++] as FileFact);
    all.push(fact);
  }
  return all.concat(lasting.slice(taken));
}

/** Gives a file with these facts in place of its own. A lasting fact with no date gets `now`. */
export function withFacts(file: PersonaFile, all: FileFact[], now: string): PersonaFile {
  const placed = all.map((fact, place) => ({ ...fact, place }));
  const added = placed.filter(({ origin }) => origin === 'added');
  const plain = added.filter((fact) => !loreOf(fact));
  const lore = added.filter(loreOf).map(({ origin: _, ...fact }) => fact);
  const lasting = plain.filter(({ until }) => until === undefined);
  const expiring = plain.flatMap(({ origin: _, until, ...fact }) => (until === undefined ? [] : { ...fact, until }));
  const { facts: _facts, expiringFacts: _expiring, lore: _lore, generated, ...rest } = file;
  return {
    ...rest,
    facts: lasting.map(({ text, topics, pinned, clientId }) => ({ text, topics, pinned, clientId })),
    ...(expiring.length > 0 && { expiringFacts: expiring }),
    ...(lore.length > 0 && { lore }),
    ...(generated && {
      generated: {
        ...generated,
        facts: placed.filter(({ origin }) => origin !== 'added').map(({ clientId: _, ...fact }) => fact),
        factDates: lasting.map(({ at }) => at ?? now),
      },
    }),
  };
}

const inOrder = (hints: Hints): string => JSON.stringify(hints, Object.keys(hints).sort());

/** Says why a file's `generated` section is not the whole persona, or gives null if nothing is left to prepare. */
export function whyUnprepared({ seed, hints, biography, routine, generated }: PersonaFile): string | null {
  if (!generated?.ready || !generated.madeFrom) return 'The persona had not been prepared when the file was written';
  if (seed.trim() !== generated.madeFrom.seed.trim()) return 'The seed was edited after the export';
  if (inOrder(hints) !== inOrder(generated.madeFrom.hints)) return 'The hints were edited after the export';
  if (biography === null && generated.biography === undefined) return 'The biography was removed after the export';
  if (routine === null && generated.routine === undefined) return 'The routine was removed after the export';
  return null;
}
