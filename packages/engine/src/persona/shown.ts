import { iso, type Persona } from '@kith/contracts';
import type * as store from '@kith/store';
import { examplesOf, styleOf } from './character.ts';

export const imageUrlOf = (id: string): string => `/v1/personas/${encodeURIComponent(id)}/image`;

/** Lists the fields whose value was made from the seed, and not given. */
function generatedIn(persona: store.WholePersona): Persona['generated'] {
  const { biography, biographyGiven, examples, routine, routineGiven, style, madeStyle } = persona;
  const styles = (['description', 'bubbles', 'speed'] as const).filter((part) => part in madeStyle && !(part in style));
  return [
    ...(biography !== null && !biographyGiven ? (['biography'] as const) : []),
    ...(examples.length === 0 && examplesOf(persona).length > 0 ? (['examples'] as const) : []),
    ...(routine.length > 0 && !routineGiven ? (['routine'] as const) : []),
    ...styles.map((part) => `style.${part}` as const),
  ];
}

/** Gives a persona as the API shows it. */
export function toPersona(persona: store.WholePersona): Persona {
  const {
    key: memorySpace,
    routineGiven: _routineGiven,
    biographyGiven: _biographyGiven,
    madeStyle: _madeStyle,
    madeExamples: _madeExamples,
    madeFrom: _madeFrom,
    planningAhead: _ahead,
    hasImage,
    createdAt,
    ...shown
  } = persona;
  return {
    ...shown,
    examples: examplesOf(persona),
    style: styleOf(persona),
    generated: generatedIn(persona),
    imageUrl: hasImage ? imageUrlOf(persona.id) : null,
    memorySpace,
    createdAt: iso(createdAt),
  };
}
