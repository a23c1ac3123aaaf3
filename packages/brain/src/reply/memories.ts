import { localTime, type Recalled } from '@kith/core';
import { languageOf } from '../notices.ts';
import { timeLabel } from '../quoting.ts';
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

/** Returns the fields of the situation that describe what the persona remembers. */
export function memoryFields({ memories, persona, summary, omitted }: Scene): object {
  const nothing = NOTHING[languageOf(persona.locale)] ?? NOTHING.en;
  const dated = ({ text, at, past, own }: Recalled): string =>
    `${own ? '' : `${localTime(at, persona.timezone).date}: `}${past ? '(no longer true) ' : ''}${text}`;
  // A fact that the character's description has word for word is left out, or every turn would pay for it again,
  // uncached.
  const isNews = ({ own, past, text }: Recalled): boolean => !own || past === true || !persona.profile.includes(text);
  const facts = (about: string): string[] =>
    memories.filter((memory) => memory.kind === 'fact' && memory.about === about && isNews(memory)).map(dated);
  const said = memories
    .filter(({ kind }) => kind === 'message')
    .toSorted((a, b) => a.at - b.at)
    .map(({ about, at, text }) => ({
      by: about === 'user' ? 'user' : 'you',
      at: timeLabel(at, persona.timezone),
      text,
    }));
  const [self, user] = [facts('persona'), facts('user')];
  return {
    youRememberAboutYourself: self.length > 0 ? self : undefined,
    youRememberAboutTheUser: user.length > 0 ? user : nothing,
    summaryOfEarlierChats: summary ?? undefined,
    earlierMessagesThatComeToMind: said.length > 0 ? said : undefined,
    olderMessagesAreNotShown: omitted || undefined,
  };
}
