import { clipped } from '../quoting.ts';
import type { Line, Scene } from '../scene.ts';
import { NEWEST } from './actions.ts';

const newerHalf = <T>(items: T[]): T[] => items.slice(Math.ceil(items.length / 2));

const SHORTEST = 300;

function halveLongest(scene: Scene): Scene | null {
  const lines = [...scene.history, ...scene.pending];
  const texts = [
    scene.persona.profile,
    ...scene.context,
    ...scene.unsent,
    ...scene.memories.map((memory) => memory.text),
    ...scene.calls.map((call) => call.result ?? ''),
    ...lines.flatMap((line) => [line.text, ...line.attachments.map((attachment) => attachment.description ?? '')]),
  ];
  const max = Math.floor(texts.reduce((longest, text) => Math.max(longest, text.length), 0) / 2);
  if (max < SHORTEST) return null;
  const cut = (text: string): string => clipped(text, max);
  const cutLine = (line: Line): Line => ({
    ...line,
    text: cut(line.text),
    attachments: line.attachments.map(({ type, description }) => ({
      type,
      description: description && cut(description),
    })),
  });
  return {
    ...scene,
    persona: { ...scene.persona, profile: cut(scene.persona.profile) },
    context: scene.context.map(cut),
    unsent: scene.unsent.map(cut),
    memories: scene.memories.map((memory) => ({ ...memory, text: cut(memory.text) })),
    calls: scene.calls.map((call) => ({ ...call, result: call.result && cut(call.result) })),
    history: scene.history.map(cutLine),
    pending: scene.pending.map(cutLine),
  };
}

/** Gives up what matters least first: old history, weak memories, other days, old calls, the ends of long texts, old fragments. */
export function shrinkScene(scene: Scene): Scene | null {
  const { history, memories, days, pending, context } = scene;
  const pinned = memories.filter(({ stage }) => stage === 'pinned').length;
  if (memories.length > pinned + 12) return { ...scene, memories: memories.slice(0, pinned + 12) };
  if (history.length > 4) return { ...scene, history: newerHalf(history), omitted: true };
  if (memories.length > pinned + 3) return { ...scene, memories: memories.slice(0, pinned + 3) };
  if (days.length > 1) return { ...scene, days: days.slice(1, 2) };
  const needed = scene.calls.filter(
    (call, at) => call.status === 'waiting' || at >= scene.calls.length - NEWEST || call.owes !== null,
  );
  if (needed.length < scene.calls.length) return { ...scene, calls: needed };
  const halved = halveLongest(scene);
  if (halved) return halved;
  if (history.length + days.length > 0) return { ...scene, history: [], days: [], summary: null, omitted: true };
  if (memories.length > 0) return { ...scene, memories: memories.slice(0, memories.length >> 1) };
  return pending.length > 1 ? { ...scene, pending: newerHalf(pending), context: context.slice(-2) } : null;
}
