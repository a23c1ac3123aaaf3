// Finds what is wrong with a story in any chat.
import {
  type Beat,
  type FieldError,
  hasMoreValues,
  invalidRequest,
  LIMITS,
  nestsDeeper,
  parseFields,
  STORY_OPERATORS,
  StoryDefinition,
} from '@kith/contracts';
import { beatsBefore, EFFECTS } from './beats.ts';
import { comparisonsIn } from './conditions.ts';

/** Makes the error of a field of the beat at this place, which names the beat. */
export const beatFault = ({ id }: { id: string }, at: number, field: string, message: string): FieldError => ({
  path: field ? `beats.${at}.${field}` : `beats.${at}`,
  message: `${message} (in the beat ${JSON.stringify(id.slice(0, LIMITS.phrase))})`,
});

function faultsInFields(beat: Beat, at: number, beats: Beat[]): FieldError[] {
  const effects = EFFECTS.filter((each) => beat[each] !== undefined);
  const faults: [string, string | false][] = [
    ['id', beats.findIndex(({ id }) => id === beat.id) < at && 'An earlier beat has this id'],
    ['', effects.length > 1 && `A beat does one thing, and this has ${effects.join(' and ')}`],
    ['arguments', beat.arguments !== undefined && !beat.action && 'Needs an action'],
    ['timeout', beat.timeout !== undefined && !beat.until && 'Needs an until. For a delay, use wait'],
    [
      'personaId',
      !!beat.personaId && effects.every((each) => each === 'set') && 'Needs a text, an instruction or an action',
    ],
  ];
  for (const field of ['after', 'afterAny', 'otherwise'] as const)
    for (const id of [beat[field] ?? []].flat())
      faults.push([field, !beats.some((each) => each.id === id) && `There is no beat ${JSON.stringify(id)}`]);
  return faults.flatMap(([field, message]) => (message ? beatFault(beat, at, field, message) : []));
}

/** Gives all the beats that come before each beat, and refuses a cycle. */
function ancestorsIn(beats: Beat[]): Map<string, Set<string>> {
  const places = new Map(beats.map(({ id }, at) => [id, at]));
  const ancestors = new Map<string, Set<string>>();
  function visit(id: string, trail: string[]): Set<string> {
    const known = ancestors.get(id);
    if (known) return known;
    const at = places.get(id) as number;
    if (trail.includes(id)) {
      const cycle = [...trail.slice(trail.indexOf(id)), id].join(' after ');
      throw invalidRequest([beatFault({ id }, at, '', `These beats wait for each other in a cycle: ${cycle}`)]);
    }
    const found = new Set<string>();
    for (const before of beatsBefore(beats[at] as Beat))
      if (!found.has(before)) for (const each of [before, ...visit(before, [...trail, id])]) found.add(each);
    ancestors.set(id, found);
    return found;
  }
  for (const { id } of beats) visit(id, []);
  return ancestors;
}

function faultsInConditions(beat: Beat, at: number, earlierActions: string[]): FieldError[] {
  return (['until', 'when'] as const).flatMap((field) => {
    const comparisons = comparisonsIn(beat[field]);
    if (comparisons.length > LIMITS.storyChoices)
      return beatFault(beat, at, field, `Too many: the limit is ${LIMITS.storyChoices} comparisons`);
    return comparisons
      .flatMap(({ status, result }) => status ?? result?.split('.')[0] ?? [])
      .filter((id) => !earlierActions.includes(id))
      .map((id) => beatFault(beat, at, field, `${JSON.stringify(id)} is not an action beat that this one comes after`));
  });
}

/** Adds the beat's id to an error of the schema, and the operators to one about a condition's field. */
function named({ path, message }: FieldError, given: unknown): FieldError {
  const [top, at, ...rest] = path.split('.');
  const id: unknown = top === 'beats' && at && Object(Object(Object(given).beats)[at]).id;
  const isOperator = message === 'Unknown field' && rest.length > 1;
  const said = isOperator ? `Unknown field. The operators are ${STORY_OPERATORS.join(', ')}` : message;
  return typeof id === 'string' ? beatFault({ id }, Number(at), rest.join('.'), said) : { path, message: said };
}

/** YAML's aliases can make a small file a large value, or one that contains itself. */
function excessOf(given: unknown): string | null {
  if (hasMoreValues(given, LIMITS.bodyValues)) return `Too many: the limit is ${LIMITS.bodyValues} values in a story`;
  if (nestsDeeper(given, LIMITS.metadataDepth)) return `Too deep: the limit is ${LIMITS.metadataDepth} levels`;
  const { beats } = Object(given);
  if (Array.isArray(beats) && beats.length > LIMITS.storyBeats)
    return `Too many: the limit is ${LIMITS.storyBeats} beats`;
  const isLarge = new TextEncoder().encode(JSON.stringify(given)).length > LIMITS.storyBytes;
  return isLarge ? `Too large: the limit is ${LIMITS.storyBytes} bytes of JSON` : null;
}

/** Parses a story as JSON or YAML gave it. Throws `invalid_request`, which names each beat at fault. */
export function parseStory(given: unknown): StoryDefinition {
  const excess = excessOf(given);
  if (excess) throw invalidRequest([{ path: '', message: excess }]);
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw invalidRequest([{ path: '', message: 'A story must have `beats:`, and under that a list of beats' }]);
  const parsed = parseFields(StoryDefinition, given);
  if (parsed.errors) throw invalidRequest(parsed.errors.slice(0, 20).map((error) => named(error, given)));

  const { beats } = parsed.value;
  const inFields = beats.flatMap(faultsInFields);
  if (inFields.length > 0) throw invalidRequest(inFields);
  const ancestors = ancestorsIn(beats);
  const actions = beats.flatMap(({ id, action }) => (action ? id : []));
  const inConditions = beats.flatMap((beat, at) =>
    faultsInConditions(
      beat,
      at,
      actions.filter((id) => ancestors.get(beat.id)?.has(id)),
    ),
  );
  if (inConditions.length > 0) throw invalidRequest(inConditions);
  return parsed.value;
}
