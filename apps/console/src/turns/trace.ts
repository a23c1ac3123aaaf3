import type { Message, Passage, TracedTurn } from '@kith/contracts';
import { argumentsLine } from '../actions/arguments.ts';
import { actorOf } from '../api/actors.ts';
import { counted, duration, joined, MODES, spelled } from '../ui/wording.ts';
import { failureOf, WAITS } from './wording.ts';

export type Entry = TracedTurn['trace'][number];

/** A fact, a past message or a document's passage that a turn was given. Only a passage has a `source`. */
export interface Recalled {
  id: string;
  text: string;
  kind: string;
  stage: string;
  past?: boolean;
  key?: string;
  source?: Pick<Passage, 'document' | 'heading' | 'page'> & { collection: string };
}

/** The data of a trace entry. The API does not fix its shape, so any field may be missing. */
export interface Details {
  why?: string;
  hop?: number;
  among?: string[];
  reason?: string | null;
  pace?: string;
  delayMs?: number | null;
  memories?: Recalled[];
  model?: string;
  tookMs?: number;
  usage?: { inputTokens?: number; outputTokens?: number; cost?: number };
  prompt?: { role: string; content: string }[];
  history?: (Pick<Message, 'id' | 'author' | 'text' | 'at'> & { name?: string | null })[];
  note?: string;
  bubbles?: string[];
  index?: number;
  typingMs?: number;
  outcome?: string;
  cancelled?: number;
  pinnedFacts?: number;
  skimmedMessages?: number;
  unseenMessages?: number;
  examples?: number;
  characterText?: number;
  personaVersion?: number;
  variant?: string;
  rejected?: number;
  pinsContradicted?: number;
  code?: string;
  detail?: string;
  action?: string;
  arguments?: object;
  by?: string;
  result?: string | null;
  error?: string | null;
}

export const detailsOf = ({ data }: Entry): Details => data;

function wait({ why = '', reason, pace, delayMs }: Details): string {
  const length = typeof delayMs === 'number' ? `Waits ${duration(delayMs)}` : 'Waits with no end set';
  const state = Reflect.get(MODES, why) ?? spelled(why);
  return joined(length, reason ? `${state} (${reason})` : state, pace && `${spelled(pace)} pace`);
}

const CUES: Record<string, string> = {
  mention: 'Was mentioned',
  name: 'Was called by name',
  reply: 'A line replied to it',
  talking: 'Was already talking with the writer',
  burst: 'The writer went on from a line that it was given',
  follow_up: 'Had just spoken, and the line seemed to follow on',
  all: 'Every persona answers in this room',
  keyword: 'One of its keywords came up',
  talkative: 'Took up a line that was for nobody',
  question: 'The persona that answered it asked a question',
  crisis: 'The writer may be at risk, and was alone with the personas',
};

/** Says why a line in a room was given to a persona. */
export const cueOf = ({ why = '', hop }: Details): string =>
  `${CUES[why] ?? spelled(why)}${hop ? ` (by a persona, relay ${hop})` : ''}`;

const TITLES: Record<string, string> = {
  'turn.cued': 'Was given a line to answer',
  'speaker.chosen': 'Was picked among personas with an equal claim',
  'turn.replaced': 'A turn that was asked for took over its lines',
  'turn.narrowed': "Kept one user's lines for an action, and left the rest to its next turn",
  'turn.timed': 'Timed the reply',
  'turn.opened': 'Decided to write first',
  'persona.conversation.context.loaded': 'Read and recalled',
  'turn.rooms.searched': 'Also searched what the user wrote in rooms',
  'turn.search.skipped': 'Searched without a model',
  'turn.memories.chosen': 'Chose memories',
  'turn.prompt.trimmed': 'Not everything fitted in the prompt',
  'turn.lore.trimmed': 'Not all lore that fired had room',
  'turn.facts.trimmed': 'Not all recalled facts had room',
  'memory.facts.checked': 'Slept on it, and did not keep every fact',
  'turn.drafted': 'Wrote a draft',
  'turn.repeated': 'The draft repeated a recent reply',
  'turn.vetted': 'Checked the draft for safety',
  'turn.media.made': 'Made a voice note or a picture',
  'turn.media.withheld': 'Went without a voice note or a picture',
  'turn.media.unseen': 'The safety model could not see the picture',
  'turn.state.changed': 'Changed the state',
  'turn.state.dropped': 'A change of the state did not fit',
  'turn.stale': 'A new message overtook the draft',
  'persona.conversation.rewrite.checked': 'Reviewed the draft',
  'persona.availability.refreshed': 'Changed its availability',
  'turn.deferred': 'Put the reply off',
  'turn.retried': 'Retried',
  'turn.completed': 'Finished',
  'turn.failed': 'Failed',
  'model.failed': 'The model failed',
};

function stepOfCall(
  { name }: Entry,
  { action, arguments: given, by, error, result }: Details,
): { title: string; note: string } {
  const note = joined(given && argumentsLine(given), by && `By ${actorOf(by)}`, error, result);
  return { title: `${action}: ${name.slice('action.'.length)}`, note };
}

function omissionsIn(details: Details): unknown[] {
  const { pinnedFacts, skimmedMessages, unseenMessages, examples, characterText, rejected, pinsContradicted } = details;
  return [
    pinnedFacts && `${counted(pinnedFacts, 'pinned fact')} left out`,
    skimmedMessages && `${counted(skimmedMessages, 'message')} read only in short`,
    unseenMessages && `${counted(unseenMessages, 'message')} not read`,
    examples && `${counted(examples, 'example')} left out`,
    characterText && `${counted(characterText, 'character')} cut from the persona's own texts`,
    rejected && `${counted(rejected, 'fact')} not kept`,
    pinsContradicted && `${counted(pinsContradicted, 'pinned fact')} may be untrue now`,
  ];
}

function recalledLine(recalled: Recalled[]): string {
  const passages = recalled.filter(({ source }) => source).length;
  return joined(`${recalled.length - passages} from memory`, passages && counted(passages, 'passage'));
}

/** Describes a trace entry in words. An entry that a later release adds is shown under its own name. */
export function describe(entry: Entry): { title: string; note: string } {
  const details = detailsOf(entry);
  if (entry.name.startsWith('action.')) return stepOfCall(entry, details);
  const {
    memories,
    model,
    tookMs,
    bubbles,
    index = 0,
    typingMs,
    outcome,
    cancelled,
    reason,
    why,
    code,
    detail,
  } = details;
  const title =
    entry.name === 'turn.bubble.sent' ? `Sent bubble ${index + 1}` : (TITLES[entry.name] ?? spelled(entry.name));
  if (entry.name === 'turn.cued') return { title, note: cueOf(details) };
  if (entry.name === 'turn.timed') return { title, note: wait(details) };
  if (entry.name === 'turn.deferred') return { title, note: Reflect.get(WAITS, reason ?? '') ?? '' };
  const notes = [
    details.among && `By ${details.by === 'model' ? 'a model' : 'a draw'}, from ${details.among.join(', ')}`,
    memories && recalledLine(memories),
    bubbles && counted(bubbles.length, 'message'),
    model && `${model}, in ${duration(tookMs ?? 0)}`,
    details.personaVersion && `Version ${details.personaVersion}`,
    details.variant && `Variant ${details.variant}`,
    typingMs !== undefined && `Typed for ${duration(typingMs)}`,
    outcome && spelled(outcome),
    cancelled && `${counted(cancelled, 'bubble')} cancelled`,
    ...omissionsIn(details),
    entry.name === 'turn.search.skipped' ? spelled(why ?? '') : (reason ?? why),
    code && failureOf(code),
    detail,
  ];
  return { title, note: joined(...notes) };
}
