// Works out how two versions of a persona differ, by the fields that the API shows.
import { isDeepStrictEqual } from 'node:util';
import type { ComparedVersion } from '@kith/contracts';
import type * as store from '@kith/store';
import { toPersona } from './shown.ts';

type Change = ComparedVersion['changes'][number];
type Fields = Record<string, unknown>;

/** These fields are compared part by part, as `prompt.manner` or `variants.terse`. */
const IN_PARTS = ['hints', 'prompt', 'style', 'sampling', 'variants', 'models', 'inRooms', 'media', 'given', 'made'];

function shown(persona: store.WholePersona, { persona: stored, facts }: store.VersionContent): Fields {
  const { generated: _generated, imageUrl, ...fields } = toPersona({ ...persona, ...stored });
  return { ...fields, image: imageUrl, facts: facts.map(({ text }) => text) };
}

/** Gives what can differ while every shown field is the same: who wrote it, and what was made but is not in use. */
function authorship({ persona, facts }: store.VersionContent): Fields {
  const { biographyGiven, routineGiven, examples, style, madeExamples, madeStyle } = persona;
  return {
    given: { biography: biographyGiven, routine: routineGiven, examples, style },
    made: { examples: madeExamples, style: madeStyle, topics: facts.map(({ topics }) => topics) },
  };
}

function differences(from: Fields, to: Fields, prefix = ''): Change[] {
  const own = (fields: Fields, name: string): unknown => (Object.hasOwn(fields, name) ? fields[name] : null) ?? null;
  return [...new Set([...Object.keys(to), ...Object.keys(from)])].flatMap((name): Change[] => {
    const [field, before, after] = [prefix + name, own(from, name), own(to, name)];
    if (IN_PARTS.includes(field)) return differences(before as Fields, after as Fields, `${field}.`);
    // A prompt shows the schema of the state as it was written, so there the order of the keys counts.
    const same =
      field === 'state' ? JSON.stringify(before) === JSON.stringify(after) : isDeepStrictEqual(before, after);
    return same ? [] : [{ field, before, after }];
  });
}

/** Lists the fields that differ between two versions of this persona. A field that one of them lacks is null there. */
export function changesBetween(
  persona: store.WholePersona,
  before: store.VersionContent,
  after: store.VersionContent,
): Change[] {
  const visible = differences(shown(persona, before), shown(persona, after));
  return visible.length > 0 ? visible : differences(authorship(before), authorship(after));
}
