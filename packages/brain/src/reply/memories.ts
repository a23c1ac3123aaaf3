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

/** Lists the facts about one side, each as the model reads it. */
function factsAbout({ persona }: Scene, memories: Recalled[], about: Recalled['about']): string[] | undefined {
  const dated = ({ text, at, past, own }: Recalled): string =>
    `${own ? '' : `${localTime(at, persona.timezone).date}: `}${past ? '(no longer true) ' : ''}${text}`;
  // A fact that the character's description has word for word is left out, or every turn would pay for it again.
  const isNews = ({ own, past, text }: Recalled): boolean => !own || past === true || !persona.profile.includes(text);
  const facts = memories.filter((memory) => memory.kind === 'fact' && memory.about === about && isNews(memory));
  return facts.length > 0 ? facts.map(dated) : undefined;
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

const isPinned = ({ stage }: Recalled): boolean => stage === 'pinned';

/**
 * Returns the pinned facts as the fields of a line, or undefined if there is none. The line stands before the history, and
 * its order does not depend on what was said, so that a provider can cache it.
 */
export function pinnedFields(scene: Scene): object | undefined {
  const pinned = scene.memories.filter(isPinned).sort((a, b) => a.at - b.at || (a.text < b.text ? -1 : 1));
  const [self, user] = [factsAbout(scene, pinned, 'persona'), factsAbout(scene, pinned, 'user')];
  return (self ?? user) && { youAlwaysRememberAboutYourself: self, youAlwaysRememberAboutTheUser: user };
}

/** Returns the fields of the situation that describe what comes to the persona's mind in this turn. */
export function memoryFields(scene: Scene): object {
  const { memories, persona, summary, omitted } = scene;
  const knowsUser = memories.some(({ kind, about }) => kind === 'fact' && about === 'user');
  const nothing = knowsUser ? undefined : (NOTHING[languageOf(persona.locale)] ?? NOTHING.en);
  const recalled = memories.filter((memory) => !isPinned(memory));
  const said = recalled
    .filter(({ kind }) => kind === 'message')
    .sort((a, b) => a.at - b.at)
    .map(({ about, at, text }) => ({
      by: about === 'user' ? 'user' : 'you',
      at: timeLabel(at, persona.timezone),
      text,
    }));
  return {
    youRememberAboutYourself: factsAbout(scene, recalled, 'persona'),
    youRememberAboutTheUser: factsAbout(scene, recalled, 'user') ?? nothing,
    youKnowFromDocuments: passagesIn(recalled),
    summaryOfEarlierChats: summary ?? undefined,
    earlierMessagesThatComeToMind: said.length > 0 ? said : undefined,
    olderMessagesAreNotShown: omitted || undefined,
  };
}
