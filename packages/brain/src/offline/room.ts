// The offline model in a room. It answers each line as it would in a direct chat with that line's writer.
import { withoutNumber } from '../labels.ts';
import { isOwn } from '../lines.ts';
import { escapeRegExp } from '../quoting.ts';
import { isOfSelf } from '../reply/memories.ts';
import type { Line, RoomScene, Scene } from '../scene.ts';
import { ASKS, moodOf } from './moods.ts';

type Reply = (scene: Scene) => string[];

/** These name nobody and ask nothing, so that two personas do not keep each other talking. */
const AGREEMENTS = ['True', 'Fair enough', 'I was thinking the same', "That's one way to see it"];

/** The newest lines of this many writers get an answer. */
const MOST_ANSWERED = 3;

/** Drops the persona's name from the start or the end of a text, where it only calls the persona. */
function withoutCall(text: string, { displayName }: Scene['persona']): string {
  const names = [displayName, displayName.split(' ')[0] ?? ''].map(escapeRegExp);
  const name = `@?(?:${names.join('|')})`;
  const rest = text.replace(new RegExp(String.raw`^${name}(?:[,:]\s*|\s+)|,? ${name}(?=[?!.]{0,3}$)`, 'giu'), '');
  return rest.trim() || 'hi';
}

/** Narrows a scene to one writer, so that nobody is told "you told me" of what another said. */
function sceneWith(scene: Scene, { labels }: RoomScene, label: string | undefined): Scene {
  const isTheirs = (line: Line): boolean => labels.of(line) === label;
  const pending = scene.pending.filter(isTheirs);
  const isUser = pending[0]?.author === 'user';
  return {
    ...scene,
    user: { ...scene.user, name: isUser && label ? withoutNumber(label) : null },
    // Every persona's lines stay, since the model reads them only to avoid saying the same.
    history: [...scene.history.filter((line) => line.author === 'persona' || isTheirs(line)), ...heardFrom(scene)],
    memories: scene.memories.filter(
      (memory) =>
        memory.kind === 'passage' ||
        isOfSelf(memory, scene) ||
        (isUser && memory.speaker && labels.of(memory.speaker) === label),
    ),
    pending: pending.map((line) => ({ ...line, text: withoutCall(line.text, scene.persona) })),
  };
}

const heardFrom = ({ pending }: Scene): Line[] => pending.filter(({ author }) => author === 'persona');

function agreement({ history }: Scene): string[] {
  const lastSaid = (text: string): number => history.findLastIndex((line) => line.text === text);
  return AGREEMENTS.toSorted((a, b) => lastSaid(a) - lastSaid(b)).slice(0, 1);
}

/** Puts a name in front of an answer that has none. */
function addressed([first = '', ...rest]: string[], name: string | null): string[] {
  if (!name || first.includes(name)) return [first, ...rest];
  return [`${name}, ${first.replace(/^(?!I\b)\p{Lu}/u, (letter) => letter.toLowerCase())}`, ...rest];
}

/** Greets the room when the persona is asked to speak. It gives its name the first time. */
export function roomGreeting(scene: Scene): string {
  const hasSpoken = scene.history.some((line) => isOwn(line, scene));
  return hasSpoken ? 'Hey, everyone.' : `Hi everyone, I'm ${scene.persona.displayName}.`;
}

/** Answers the writers of the pending lines in turn. A persona's line gets an answer only if no user waits for one. */
export function answerEach(scene: Scene, room: RoomScene, reply: Reply): string[] {
  const ofUsers = scene.pending.filter(({ author }) => author === 'user');
  const lines = ofUsers.length > 0 ? ofUsers : scene.pending.slice(-1);
  const writers = [...new Set(lines.map((line) => room.labels.of(line)))].slice(-MOST_ANSWERED);
  return writers.flatMap((label) => {
    const theirs = sceneWith(scene, room, label);
    const isRemark = theirs.pending.every(
      ({ author, text }) => author === 'persona' && !ASKS.test(text) && moodOf(text) === 'plain',
    );
    if (isRemark) return agreement(theirs);
    return writers.length > 1 ? addressed(reply(theirs), theirs.user.name) : reply(theirs);
  });
}
