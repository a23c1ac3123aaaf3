import { type Hints, LIMITS, type PersonaFile, type PromptSections } from '@kith/contracts';
import { fillMacros, unknownMacros } from '../macros.ts';
import { type Draft, type DraftLore, withUsualMacros } from './draft.ts';
import { examplesOf } from './examples.ts';
import { type Fitting, fitted, lengthOf, parted, startOf, warnOfLeftOut } from './fitting.ts';
import { inRoomsOf } from './in-rooms.ts';
import { factsOf } from './lore.ts';
import { isNarrated } from './narration.ts';

/** This much of a seed is in every prompt. The rest is recalled as facts. */
export const SEED_IN_PROMPT = 6000;

const USUAL_DEPTH = 4;
const MOST_DEPTH = 100;

export type Settled = Pick<
  PersonaFile,
  'displayName' | 'seed' | 'hints' | 'examples' | 'greetings' | 'prompt' | 'style' | 'facts' | 'inRooms'
>;

const withoutEmpty = <T extends object>(fields: T): T =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as T;

function nameOf(what: string, name: string, warnings: string[]): string {
  if (lengthOf(name) > LIMITS.id)
    warnings.push(`${what} has ${lengthOf(name)} characters, and was cut to ${LIMITS.id}.`);
  return startOf(name, LIMITS.id);
}

function seedOf(fitting: Fitting, description: string, char: string): string {
  const seed = fitted(fitting, 'The description', description, LIMITS.seed);
  const shown = lengthOf(fillMacros(seed, { char, user: 'the user' }, 2 * LIMITS.seed));
  if (shown > SEED_IN_PROMPT)
    fitting.warnings.push(
      `The description is cut to its first ${SEED_IN_PROMPT} characters in each prompt. The other ${shown - SEED_IN_PROMPT} are recalled as facts when they matter.`,
    );
  return seed;
}

function noteOf(fitting: Fitting, note: Draft['note']): PromptSections['note'] {
  const text = fitted(fitting, "The character's note", note?.text ?? '', LIMITS.hint);
  if (!note || !text) return undefined;
  const given = Number(note.depth || USUAL_DEPTH);
  const depth = Number.isNaN(given) ? USUAL_DEPTH : Math.min(Math.max(Math.round(given), 0), MOST_DEPTH);
  if (depth !== given)
    fitting.warnings.push(
      `The depth of the character's note is no whole number from 0 to ${MOST_DEPTH}, so it is ${depth}.`,
    );
  return { text, depth };
}

function greetingsOf(fitting: Fitting, greetings: string[]): string[] {
  const written = greetings.filter((greeting) => withUsualMacros(greeting).trim());
  warnOfLeftOut(fitting.warnings, `Greetings past the first ${LIMITS.greetings}`, written.length - LIMITS.greetings);
  return written
    .slice(0, LIMITS.greetings)
    .map((greeting, index) => fitted(fitting, `Greeting ${index + 1}`, greeting, LIMITS.text))
    .filter(Boolean);
}

function warnOfUnknownMacros(settled: Settled, warnings: string[]): void {
  const unknown = unknownMacros(JSON.stringify(settled)).map((name) => `{{${name}}}`);
  const more = unknown.length > 10 ? ` and ${unknown.length - 10} more` : '';
  if (unknown.length > 0)
    warnings.push(`Kith does not know these macros, and they stay as text: ${unknown.slice(0, 10).join(', ')}${more}.`);
}

/** Converts a draft to the fields of Kith's own file, and warns of whatever it had to cut or move. */
export function settle(draft: Draft, warnings: string[]): Settled {
  if (!draft.name) warnings.push('The character has no name, so it is called "Unnamed".');
  const displayName = nameOf('The name', draft.name || 'Unnamed', warnings);
  const calledBy = nameOf('The nickname', draft.nickname ?? '', warnings) || displayName;
  const fitting: Fitting = { nickname: calledBy === displayName ? undefined : calledBy, warnings };

  const moved: DraftLore[] = [];
  /** What describes a character is still of use as facts, which an instruction or a greeting is not. */
  function keptOrMoved(what: string, text: string | undefined, max: number): string {
    const { kept, rest, size } = parted(fitting, text ?? '', max);
    if (rest) {
      warnings.push(`${what} has ${size}. It was cut to ${max}, and the rest is recalled as facts.`);
      moved.push({ text: rest });
    }
    return kept;
  }

  const seed = seedOf(fitting, draft.description ?? '', displayName);
  if (!seed && draft.description !== undefined) warnings.push('The character has no description.');
  const hints: Hints = withoutEmpty({
    personality: keptOrMoved('The personality', draft.personality, LIMITS.hint),
    likes: keptOrMoved('The list of topics', draft.interests, LIMITS.hint),
  });
  const prompt: PromptSections = withoutEmpty({
    manner: fitted(fitting, 'The system prompt', draft.manner ?? '', LIMITS.section),
    scenario: keptOrMoved('The scenario', draft.scenario, LIMITS.section),
    note: noteOf(fitting, draft.note),
    postHistory: fitted(fitting, 'The text of the post-history instructions', draft.postHistory ?? '', LIMITS.section),
  });
  const greetings = greetingsOf(fitting, draft.greetings ?? []);
  const examples = examplesOf(fitting, draft.examples ?? []);
  const narrates = [...greetings, ...examples.flatMap(({ persona }) => persona)].some((text) =>
    isNarrated(text, calledBy),
  );
  const style: Settled['style'] = withoutEmpty({
    description: fitted(fitting, 'The style', draft.style ?? '', LIMITS.hint),
    prose: narrates ? 'roleplay' : undefined,
  });
  const facts = factsOf([...moved, ...(draft.lore ?? [])], calledBy, warnings);

  const inRooms = inRoomsOf(draft, warnings);

  const settled = { displayName, seed: seed || displayName, hints, examples, greetings, prompt, style, facts, inRooms };
  warnOfUnknownMacros(settled, warnings);
  return settled;
}
