// Converts between a stored persona and the fields of Kith's own file. Its facts are left to the caller.
import { FILE_REVISION, PersonaFile } from '@kith/contracts';
import { settingsIn, whyUnprepared } from '@kith/core';
import type * as store from '@kith/store';

export const sourceOf = ({
  displayName,
  seed,
  hints,
}: store.VersionContent['persona']): store.WholePersona['madeFrom'] => ({
  displayName,
  seed,
  hints,
});

/** The revision that brought each of these fields. One that is empty is left out, so that an older Kith reads the file. */
const REVISION_OF = { collections: 3, inRooms: FILE_REVISION, media: FILE_REVISION };
const OLDEST_REVISION = 2;

export function toFile(persona: store.WholePersona, plans: store.PlanRow[]): PersonaFile {
  const { biography, biographyGiven, routine, routineGiven, status } = persona;
  const later = Object.entries(REVISION_OF) as [keyof typeof REVISION_OF, number][];
  const used = new Map<string, number>(later.filter(([field]) => Object.keys(persona[field]).length > 0));
  const isWritten = (field: string): boolean => field in persona && (used.has(field) || !(field in REVISION_OF));
  const fields = Object.keys(PersonaFile.shape).filter(isWritten) as (keyof store.WholePersona)[];
  const generated: PersonaFile['generated'] = {
    ready: status === 'ready',
    biography: biographyGiven ? undefined : biography,
    examples: persona.madeExamples,
    style: persona.madeStyle,
    routine: routineGiven ? undefined : routine,
    facts: [],
    factDates: [],
    days: plans.map(({ date, blocks, generated, outline }) => ({
      date,
      manual: !generated,
      blocks: blocks ?? undefined,
      outline: outline ?? undefined,
    })),
    madeFrom: status === 'ready' ? sourceOf(persona) : persona.madeFrom,
  };
  return {
    kith: 1,
    upgradeKithIfUnknown: Math.max(OLDEST_REVISION, ...used.values()),
    ...Object.fromEntries(fields.map((field) => [field, persona[field]])),
    biography: biographyGiven ? biography : null,
    routine: routineGiven ? routine : null,
    facts: [] as PersonaFile['facts'],
    generated,
  } as PersonaFile;
}

/** Gives all that a file says of a persona's character, settings and status. What the operator gave wins. */
export function fromFile(file: PersonaFile): Partial<store.WholePersona> {
  const { biography, routine, generated } = file;
  const isReady = whyUnprepared(file) === null;
  return {
    ...settingsIn(file),
    biography: biography ?? generated?.biography ?? null,
    biographyGiven: biography !== null,
    routine: routine ?? generated?.routine ?? [],
    routineGiven: routine !== null,
    madeExamples: generated?.examples ?? [],
    madeStyle: (generated?.style ?? {}) as store.WholePersona['madeStyle'],
    madeFrom: isReady ? null : (generated?.madeFrom ?? null),
    status: isReady ? 'ready' : 'preparing',
    failure: null,
  };
}

export function plansIn({ generated }: PersonaFile): store.PlanRow[] {
  return (generated?.days ?? []).map(({ date, blocks, manual, outline }) => ({
    date,
    blocks: blocks?.toSorted((a, b) => a.start.localeCompare(b.start)) ?? null,
    generated: !(manual && blocks),
    outline: outline ?? null,
  }));
}
