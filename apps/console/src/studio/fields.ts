// The studio's form as plain fields, and the change to the persona that its edits stand for.
import type { Example, Persona, PersonaChange, PromptSections, Sampling, Style } from '@kith/contracts';
import { jsonIn, jsonText, numberIn } from '../ui/fields.tsx';

export type SectionFields = Record<'manner' | 'scenario' | 'note' | 'noteDepth' | 'postHistory', string>;
export type SamplingFields = Record<keyof Sampling, string>;
export type ExampleFields = Record<'user' | 'persona', string>;

export type Fields = SectionFields &
  SamplingFields &
  Record<'seed' | 'biography' | 'textingStyle' | 'speed' | 'stateSchema', string> &
  Pick<Style, 'prose' | 'bubbles'> &
  Pick<Persona, 'greetings' | 'rules'> & { examples: ExampleFields[] };

export function sectionFields({
  manner = '',
  scenario = '',
  note,
  postHistory = '',
}: PromptSections = {}): SectionFields {
  return { manner, scenario, note: note?.text ?? '', noteDepth: String(note?.depth ?? 4), postHistory };
}

const filled = (text: string): string | undefined => (text.trim() ? text : undefined);

export const sectionsIn = ({ manner, scenario, note, noteDepth, postHistory }: SectionFields): PromptSections => ({
  manner: filled(manner),
  scenario: filled(scenario),
  note: note.trim() ? { text: note, depth: Number(noteDepth) } : undefined,
  postHistory: filled(postHistory),
});

export const samplingFields = ({ temperature, topP, maxTokens, reasoningEffort }: Sampling = {}): SamplingFields => ({
  temperature: String(temperature ?? ''),
  topP: String(topP ?? ''),
  maxTokens: String(maxTokens ?? ''),
  reasoningEffort: reasoningEffort ?? '',
});

export const samplingIn = ({ temperature, topP, maxTokens, reasoningEffort }: SamplingFields): Sampling => ({
  temperature: numberIn(temperature),
  topP: numberIn(topP),
  maxTokens: numberIn(maxTokens),
  reasoningEffort: filled(reasoningEffort) as Sampling['reasoningEffort'],
});

export function fieldsOf({
  seed,
  biography,
  style,
  examples,
  greetings,
  rules,
  prompt,
  sampling,
  state,
}: Persona): Fields {
  return {
    seed,
    biography: biography ?? '',
    textingStyle: style.description,
    prose: style.prose,
    bubbles: style.bubbles,
    speed: String(style.speed),
    examples: examples.map(exampleFields),
    greetings,
    rules,
    stateSchema: jsonText(state),
    ...sectionFields(prompt),
    ...samplingFields(sampling),
  };
}

const exampleFields = ({ user = '', persona }: Example): ExampleFields => ({ user, persona: persona.join('\n') });

/** Each line is one text. An example that was not edited stays as it is, since its texts may have line breaks of their own. */
function examplesIn(rows: ExampleFields[], stored: Example[]): Example[] {
  return rows
    .filter(({ user, persona }) => filled(user + persona))
    .map(
      ({ user, persona }) =>
        stored.find((old) => (old.user ?? '') === user && old.persona.join('\n') === persona) ?? {
          user: filled(user),
          persona: persona.split('\n').filter(filled),
        },
    );
}

/** Gives the parts of the style that an operator has set or is setting. The others must go on following the seed. */
function styleIn({ style, generated }: Persona, { textingStyle, prose, bubbles, speed }: Fields): Partial<Style> {
  const isMade = (part: keyof Style, value: unknown): boolean =>
    value === style[part] && generated.some((field) => field === `style.${part}`);
  const parts = Object.entries({ description: filled(textingStyle), prose, bubbles, speed: Number(speed) });
  return Object.fromEntries(parts.filter(([part, value]) => !isMade(part as keyof Style, value)));
}

/** Gives the change that makes `edits` to a persona. A field of the API that no edit touches is left out. */
export function changeOf(persona: Persona, edits: Partial<Fields>): PersonaChange {
  const all = { ...fieldsOf(persona), ...edits };
  const touches = (...names: string[]): boolean => names.some((name) => name in edits);
  return {
    ...(touches('seed') && { seed: all.seed }),
    ...(touches('biography') && { biography: filled(all.biography) ?? null }),
    ...(touches('textingStyle', 'prose', 'bubbles', 'speed') && { style: styleIn(persona, all) }),
    ...(touches('examples') && { examples: examplesIn(all.examples, persona.examples) }),
    ...(touches('greetings') && { greetings: all.greetings.filter(filled) }),
    ...(touches('rules') && { rules: all.rules.filter(filled) }),
    ...(touches(...Object.keys(sectionFields())) && { prompt: sectionsIn(all) }),
    ...(touches(...Object.keys(samplingFields())) && { sampling: samplingIn(all) }),
    ...(touches('stateSchema') && { state: jsonIn(all.stateSchema, 'The state schema') }),
  };
}
