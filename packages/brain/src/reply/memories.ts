import { localTime, type Recalled } from '@kith/core';
import { languageOf } from '../notices.ts';
import { clipped, timeLabel } from '../quoting.ts';
import type { Scene } from '../scene.ts';

/**
 * The prompt says in the persona's language that there are no memories, since a model that is told nothing pretends to
 * remember.
 */
const NOTHING: Record<string, string> = {
  en: 'No memories',
  ko: '기억이 없음',
  ja: '記憶なし',
  zh: '没有记忆',
  es: 'Sin recuerdos',
  fr: 'Aucun souvenir',
  de: 'Keine Erinnerungen',
  pt: 'Sem memórias',
  it: 'Nessun ricordo',
  ru: 'Воспоминаний нет',
};

/** Tells whether a memory is by or about the persona itself. In a room, another persona counts among the others. */
export const isOfSelf = ({ about, speaker }: Recalled, { room }: Scene): boolean =>
  about === 'persona' && (!room || !speaker || speaker.personaId === room.personaId);

const labelOf = ({ speaker }: Recalled, { room }: Scene): string | undefined => speaker && room?.labels.of(speaker);

/** Lists the facts about one side, each as the model reads it. In a room, a fact about another says whom it is about. */
function factsAbout(scene: Scene, memories: Recalled[], side: 'self' | 'others'): unknown[] | undefined {
  const { persona, room } = scene;
  const dated = ({ text, at, past, own }: Recalled): string =>
    `${own ? '' : `${localTime(at, persona.timezone).date}: `}${past ? '(no longer true) ' : ''}${text}`;
  // A fact that the character's description has word for word is left out, or every turn would pay for it again.
  const isNews = ({ own, past, text }: Recalled): boolean => !own || past === true || !persona.profile.includes(text);
  const facts = memories.filter(
    (memory) => memory.kind === 'fact' && isOfSelf(memory, scene) === (side === 'self') && isNews(memory),
  );
  const shown = (fact: Recalled): unknown =>
    room && side === 'others' ? { about: labelOf(fact, scene), fact: dated(fact) } : dated(fact);
  return facts.length > 0 ? facts.map(shown) : undefined;
}

const LONGEST_HEADING = 200;

/** Lists the passages of documents, each with its source. */
function passagesIn(memories: Recalled[]): object[] | undefined {
  const passages = memories.flatMap(({ source, text }) => {
    if (!source) return [];
    const { document, heading, page } = source;
    return {
      document,
      heading: heading ? clipped(heading, LONGEST_HEADING) : undefined,
      page: page ?? undefined,
      text,
    };
  });
  return passages.length > 0 ? passages : undefined;
}

const othersIn = ({ room }: Scene): string => (room ? 'TheOthers' : 'TheUser');

const isPinned = ({ stage }: Recalled): boolean => stage === 'pinned';

/**
 * Returns the pinned facts as the fields of a line, or undefined if there is none. The line stands before the history, and
 * its order does not depend on what was said, so that a provider can cache it.
 */
export function pinnedFields(scene: Scene): object | undefined {
  const pinned = scene.memories.filter(isPinned).sort((a, b) => a.at - b.at || (a.text < b.text ? -1 : 1));
  const [self, others] = [factsAbout(scene, pinned, 'self'), factsAbout(scene, pinned, 'others')];
  return (
    (self ?? others) && { youAlwaysRememberAboutYourself: self, [`youAlwaysRememberAbout${othersIn(scene)}`]: others }
  );
}

/** Returns the fields of the situation that describe what comes to the persona's mind in this turn. */
export function memoryFields(scene: Scene): object {
  const { memories, persona, summary, omitted } = scene;
  const knowsOthers = memories.some((memory) => memory.kind === 'fact' && !isOfSelf(memory, scene));
  const nothing = knowsOthers ? undefined : (NOTHING[languageOf(persona.locale)] ?? NOTHING.en);
  const recalled = memories.filter((memory) => !isPinned(memory));
  const said = recalled
    .filter(({ kind }) => kind === 'message')
    .sort((a, b) => a.at - b.at)
    .map((memory) => ({
      by: isOfSelf(memory, scene) ? 'you' : memory.about === 'user' ? 'user' : 'character',
      name: isOfSelf(memory, scene) ? undefined : labelOf(memory, scene),
      inGroupChat: memory.room,
      at: timeLabel(memory.at, persona.timezone),
      text: memory.text,
    }));
  return {
    youRememberAboutYourself: factsAbout(scene, recalled, 'self'),
    [`youRememberAbout${othersIn(scene)}`]: factsAbout(scene, recalled, 'others') ?? nothing,
    youKnowFromDocuments: passagesIn(recalled),
    summaryOfEarlierChats: summary ?? undefined,
    earlierMessagesThatComeToMind: said.length > 0 ? said : undefined,
    olderMessagesAreNotShown: omitted || undefined,
  };
}
