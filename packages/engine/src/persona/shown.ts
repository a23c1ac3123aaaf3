import { iso, type Persona } from '@kith/contracts';
import type * as store from '@kith/store';
import { styleOf } from './character.ts';

export const imageUrlOf = (id: string): string => `/v1/personas/${encodeURIComponent(id)}/image`;

/** Gives a persona as the API shows it. */
export function toPersona(persona: store.WholePersona): Persona {
  const {
    key: _key,
    routineGiven: _given,
    madeStyle: _made,
    planningAhead: _ahead,
    hasImage,
    createdAt,
    ...shown
  } = persona;
  return {
    ...shown,
    style: styleOf(persona),
    imageUrl: hasImage ? imageUrlOf(persona.id) : null,
    createdAt: iso(createdAt),
  };
}
