import { type Character, clipped } from '@kith/brain';
import { type Style, USUAL_STYLE } from '@kith/contracts';
import type * as store from '@kith/store';

/** Gives a persona's style. What the operator set wins over what was made from the seed. */
export function styleOf({ madeStyle, style }: Pick<store.PersonaRow, 'madeStyle' | 'style'>): Style {
  return { ...USUAL_STYLE, ...madeStyle, ...style } as Style;
}

/** This much of a seed is in every prompt. The rest is recalled as facts. */
const SEED_IN_PROMPT = 6000;

export function characterOf(persona: store.PersonaSummary & store.Profile): Character {
  const { displayName, biography, seed, hints, locale, timezone } = persona;
  const hinted = Object.entries(hints).map(([name, hint]) => `${name}: ${[hint].flat().join(', ')}`);
  const profile = [
    clipped(seed, SEED_IN_PROMPT),
    ...hinted,
    ...(biography && !seed.includes(biography) ? [biography] : []),
  ].join('\n\n');
  return { displayName, profile, style: styleOf(persona).description, locale, timezone };
}
