import { type Character, clipped, type Voice } from '@kith/brain';
import { type Example, LIMITS, type Style, USUAL_STYLE, type Variant } from '@kith/contracts';
import { fillMacros, type MacroValues, SEED_IN_PROMPT } from '@kith/core';
import type * as store from '@kith/store';

/** Gives a persona's style. What the operator set wins over what was made from the seed. */
export function styleOf({ madeStyle, style }: Pick<store.PersonaRow, 'madeStyle' | 'style'>): Style {
  return { ...USUAL_STYLE, ...madeStyle, ...style } as Style;
}

/** Gives a persona's examples. Those that were made from the seed are plain texts, so they do not suit role play. */
export const examplesOf = ({
  examples,
  madeExamples,
  style,
}: store.Profile & Pick<store.PersonaRow, 'style'>): Example[] =>
  examples.length > 0 || style.prose === 'roleplay' ? examples : madeExamples;

/** Gives a persona as one of its variants has it. */
export function withVariant<Persona extends Pick<store.WholePersona, 'prompt' | 'sampling' | 'models'>>(
  persona: Persona,
  variant: Variant | undefined,
): Persona {
  return {
    ...persona,
    prompt: { ...persona.prompt, ...variant?.prompt },
    sampling: { ...persona.sampling, ...variant?.sampling },
    models: { ...persona.models, ...variant?.models },
  };
}

/** What macros stand for in one chat. */
export type Chat = Omit<MacroValues, 'char' | 'user'> & { userName?: string | null };

/** Fills in a text's macros. */
export type Fill = (text: string, max?: number) => string;

const asName = (name: string): string => clipped(name.replace(/\s+/g, ' ').trim(), 80);

/** `manner` is not quoted in a prompt, so a name in it is only a few plain words, which make no sentence and no macro. */
const asPlainName = (name: string): string => (name.match(/[\p{L}\p{M}\p{N}'’_-]+/gu) ?? []).slice(0, 3).join(' ');

export function fillerFor({ displayName }: { displayName: string }, { userName, ...chance }: Chat = {}): Fill {
  const values = { char: displayName, user: asName(userName ?? '') || 'the user', ...chance };
  return (text, max = 2 * LIMITS.text) => clipped(fillMacros(text, values, max), max);
}

type Described = store.PersonaSummary & store.Profile;

export function characterOf(persona: Described, chat: Chat = {}): Character {
  const { displayName, biography, seed, hints, locale, timezone } = persona;
  // A `{{pick}}` in the seed is the same in every chat, since the biography and the facts were made from one pick.
  const fill = fillerFor(persona, { userName: chat.userName ?? null, ...(chat.random && { random: chat.random }) });
  const hinted = Object.entries(hints).map(([name, hint]) => `${name}: ${[hint].flat().join(', ')}`);
  const isNews = biography && !seed.includes(biography) && !fillerFor(persona)(seed).includes(biography);
  const rest = [...hinted, ...(isNews ? [biography] : [])];
  const profile = [fill(seed, SEED_IN_PROMPT), ...rest.map((text) => fill(text))].join('\n\n');
  return { displayName, profile, style: fill(styleOf(persona).description), locale, timezone };
}

export const filledExamples = (examples: Example[], fill: Fill): Example[] =>
  examples.map(({ user, persona }) => ({ user: user && fill(user), persona: persona.map((text) => fill(text)) }));

export function voiceOf(persona: Described, chat: Chat): Voice {
  const fill = fillerFor(persona, chat);
  const { manner, scenario, note, postHistory } = persona.prompt;
  const { prose, bubbles } = styleOf(persona);
  return {
    prose,
    bubbles,
    examples: filledExamples(examplesOf(persona), fill),
    prompt: {
      manner: manner && fillerFor(persona, { ...chat, userName: asPlainName(chat.userName ?? '') })(manner),
      scenario: scenario && fill(scenario),
      note: note && { ...note, text: fill(note.text) },
      // Kith has no instructions of its own after the chat for `{{original}}` to stand for.
      postHistory: postHistory && fill(postHistory.replace(/\{\{\s*original\s*\}\}/gi, '')).trim(),
    },
    rules: persona.rules.map((rule) => fill(rule)),
  };
}
