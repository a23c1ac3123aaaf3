// This file decides what a reply's prompt gives up when it is too long.
import { wholeText } from '@kith/core';
import { clipped, shortened } from '../quoting.ts';
import type { Line, Scene } from '../scene.ts';
import { RECENT_CALLS } from './actions.ts';

const newerHalf = <T>(items: T[]): T[] => items.slice(Math.ceil(items.length / 2));

const sizeOf = (texts: string[]): number => texts.reduce((sum, text) => sum + text.length + 3, 0);
const longestOf = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, text.length), 0);

/** No long text is cut below `SHORTEST` characters, and no skimmed message below `SHORTEST_SKIMMED`. */
const SHORTEST = 300;
const SHORTEST_SKIMMED = 24;

/** This many of the newest unread messages are skimmed only when nothing else is left to give up. */
const NEWEST_KEPT_WHOLE = 4;

type Played = Scene['persona'];

/** Lists the operator's texts that a prompt may cut. Rules are short, and examples go whole. */
const writingsOf = ({ profile, prompt: { manner, scenario, note, postHistory } }: Played): string[] =>
  [profile, manner, scenario, note?.text, postHistory].map((text) => text ?? '');

function withWritings(persona: Played, cut: (text: string) => string): Played {
  const { manner = '', scenario = '', note, postHistory = '' } = persona.prompt;
  return {
    ...persona,
    profile: cut(persona.profile),
    prompt: {
      manner: cut(manner),
      scenario: cut(scenario),
      note: note && { ...note, text: cut(note.text) },
      postHistory: cut(postHistory),
    },
  };
}

/** An operator's text is cut below this many characters only when all other long texts are too. */
const SHORTEST_WRITING = 2000;

/** Drops the later half of the examples, or else a quarter of the longest of the operator's texts. */
function shorterCharacter(persona: Played): Played | null {
  const { examples } = persona;
  if (examples.length > 0) return { ...persona, examples: examples.slice(0, examples.length >> 1) };
  const max = Math.floor(longestOf(writingsOf(persona)) * 0.75);
  return max < SHORTEST_WRITING ? null : withWritings(persona, (text) => clipped(text, max));
}

function halveLongest(scene: Scene): Scene | null {
  const lines = [...scene.history, ...scene.pending];
  const texts = [
    ...writingsOf(scene.persona),
    scene.summary ?? '',
    ...scene.context,
    ...scene.unsent,
    ...scene.memories.map((memory) => memory.text),
    ...scene.calls.map((call) => call.result ?? ''),
    ...lines.flatMap((line) => [line.text, ...line.attachments.map((attachment) => attachment.description ?? '')]),
  ];
  const max = Math.floor(longestOf(texts) / 2);
  if (max < SHORTEST) return null;
  const cut = (text: string): string => clipped(text, max);
  const cutLine = (line: Line): Line => ({
    ...line,
    text: shortened(line.text, max),
    attachments: line.attachments.map(({ description, ...attachment }) => ({
      ...attachment,
      description: description && cut(description),
    })),
  });
  return {
    ...scene,
    persona: withWritings(scene.persona, cut),
    summary: scene.summary && cut(scene.summary),
    context: scene.context.map(cut),
    unsent: scene.unsent.map(cut),
    memories: scene.memories.map((memory) => ({ ...memory, text: cut(memory.text) })),
    calls: scene.calls.map((call) => ({ ...call, result: call.result && cut(call.result) })),
    history: scene.history.map(cutLine),
    pending: scene.pending.map(cutLine),
  };
}

/**
 * Keeps `whole` of the newest unread messages. The older ones are skimmed: the prompt gets only their shortened texts.
 */
function skim(scene: Scene, whole: number): Scene {
  const older = scene.pending
    .slice(0, -whole)
    .map((line) => ({ name: scene.room?.labels.of(line), text: shortened(wholeText(line), SHORTEST) }));
  return {
    ...scene,
    pending: scene.pending.slice(-whole),
    skimmed: [...(scene.skimmed ?? []), ...older],
    context: [...new Set([...scene.context.slice(0, 1), ...scene.context.slice(-whole)])],
  };
}

/** Shortens every skimmed message. Once they are as short as they may be, it drops the oldest quarter. */
function skimFaster(scene: Scene): Scene {
  const { skimmed = [], unseen = 0 } = scene;
  const max = Math.floor(longestOf(skimmed.map(({ text }) => text)) * 0.75);
  if (max >= SHORTEST_SKIMMED)
    return { ...scene, skimmed: skimmed.map(({ name, text }) => ({ name, text: shortened(text, max) })) };
  const going = Math.ceil(skimmed.length / 4);
  return { ...scene, skimmed: skimmed.slice(going), unseen: unseen + going };
}

/** Pinned facts and skimmed messages share what room is left: the larger of the two gives way. */
function shrinkLarger(scene: Scene): Scene | null {
  const { memories, skimmed = [] } = scene;
  if (memories.length + skimmed.length === 0) return null;
  if (sizeOf(skimmed.map(({ name = '', text }) => name + text)) > sizeOf(memories.map(({ text }) => text)))
    return skimFaster(scene);
  return { ...scene, memories: memories.slice(0, Math.floor(memories.length * 0.9)) };
}

/**
 * Returns where the last exchange starts: the user's last message and the reply to it. Never fewer than four lines are
 * kept.
 */
function lastExchange(history: Line[]): number {
  const asked = history.findLastIndex(({ author }) => author === 'user');
  return Math.max(0, history.length - 8, Math.min(asked < 0 ? Infinity : asked, history.length - 4));
}

/**
 * Returns a smaller scene, or null if nothing more can go. It gives up what matters least first: weak memories, old
 * history, other days, the later examples and the end of a long character, recent history, reactions, the user's calendar, old calls,
 * the form of older unread messages, the middle of long texts, then fired lore, pinned facts and
 * skimmed messages. The last exchange goes last.
 */
export function shrinkScene(scene: Scene): Scene | null {
  const { history, memories, days, pending } = scene;
  const pinned = memories.filter(({ stage }) => stage === 'pinned' || stage === 'lore').length;
  if (memories.length > pinned + 12) return { ...scene, memories: memories.slice(0, pinned + 12) };
  const halfway = Math.min(lastExchange(history), history.length - newerHalf(history).length);
  const from = (start: number): Scene => ({ ...scene, history: history.slice(start), omitted: true });
  const unsure = Math.min(halfway, history.length - (scene.sureLines ?? 0));
  if (unsure > 0) return from(unsure);
  if (memories.length > pinned + 3) return { ...scene, memories: memories.slice(0, pinned + 3) };
  if (days.length > 1) return { ...scene, days: days.slice(1, 2) };
  const persona = shorterCharacter(scene.persona);
  if (persona) return { ...scene, persona };
  if (halfway > 0) return from(halfway);
  if (scene.reactions) return { ...scene, reactions: undefined };
  if (scene.usersEvents?.length) return { ...scene, usersEvents: [] };
  const needed = scene.calls.filter(
    (call, at) => call.status === 'waiting' || at >= scene.calls.length - RECENT_CALLS || call.unreported !== null,
  );
  if (needed.length < scene.calls.length) return { ...scene, calls: needed };
  if (pending.length > NEWEST_KEPT_WHOLE) return skim(scene, Math.max(NEWEST_KEPT_WHOLE, pending.length >> 1));
  const halved = halveLongest(scene);
  if (halved) return halved;
  if (pending.length > 1 && pending.some(({ attachments }) => attachments.length > 1)) return skim(scene, 1);
  const smaller = shrinkLarger(scene);
  if (smaller) return smaller;
  if (days.length > 0 || scene.summary) return { ...scene, days: [], summary: null };
  if (pending.length > 1) return skim(scene, 1);
  return history.length > 0 ? { ...scene, history: [], omitted: true } : null;
}

/**
 * Skims the older unread messages that could not fit in this many characters anyway. It costs little, so that no prompt
 * is built from megabytes only to be found too long.
 */
export function skimBeyond(scene: Scene, characters: number): Scene {
  let size = 0;
  const tooMuch = scene.pending.findLastIndex((line) => {
    size += line.text.length + sizeOf(line.attachments.map(({ description }) => description ?? ''));
    return size > characters;
  });
  const whole = Math.max(1, scene.pending.length - 1 - tooMuch);
  return whole < scene.pending.length ? skim(scene, whole) : scene;
}

/** Counts what a prompt lacks that its user or operator would expect in it. */
export interface LeftOut {
  pinnedFacts: number;
  /** The prompt has a skimmed message only in short, and only counts an unseen one. */
  skimmedMessages: number;
  unseenMessages: number;
  examples: number;
  /** The characters that were cut from the persona's description and prompt sections. */
  characterText: number;
  loreEntries?: number;
}

export function leftOutOf(given: Scene, fitted: Scene): LeftOut | undefined {
  const pinsIn = ({ memories }: Scene): number => memories.filter(({ stage }) => stage === 'pinned').length;
  const loreIn = ({ memories }: Scene): number => memories.filter(({ stage }) => stage === 'lore').length;
  const leftOut = {
    ...(loreIn(given) > loreIn(fitted) && { loreEntries: loreIn(given) - loreIn(fitted) }),
    pinnedFacts: pinsIn(given) - pinsIn(fitted),
    skimmedMessages: fitted.skimmed?.length ?? 0,
    unseenMessages: fitted.unseen ?? 0,
    examples: given.persona.examples.length - fitted.persona.examples.length,
    characterText: sizeOf(writingsOf(given.persona)) - sizeOf(writingsOf(fitted.persona)),
  };
  return Object.values(leftOut).some(Boolean) ? leftOut : undefined;
}
