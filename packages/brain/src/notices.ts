import type { Config } from '@kith/contracts';
import { helplinesFor, type Whereabouts } from './helplines.ts';
import { clipped } from './quoting.ts';

type Wording = Record<string, string>;

const DISCLOSURE: Wording = {
  en: 'You are chatting with {name}, an AI character, not a real person.',
  ko: '지금 대화 중인 {name}은(는) 실제 사람이 아닌 AI 캐릭터입니다.',
  es: 'Estás chateando con {name}, un personaje de IA, no una persona real.',
  zh: '你正在与 {name} 聊天。这是一个 AI 角色，不是真人。',
  ja: '{name}はAIキャラクターです。実在の人物ではありません。',
  fr: 'Vous discutez avec {name}, un personnage d’IA, et non une personne réelle.',
  de: 'Du schreibst mit {name}, einer KI-Figur, nicht mit einem echten Menschen.',
  pt: 'Você está conversando com {name}, um personagem de IA, não uma pessoa real.',
};

const ROOM_DISCLOSURE: Wording = {
  en: 'In this chat, {name} are AI characters, not real people.',
  ko: '이 대화의 {name}은(는) 실제 사람이 아닌 AI 캐릭터입니다.',
  es: 'En este chat, {name} son personajes de IA, no personas reales.',
  zh: '在这个聊天中，{name} 都是 AI 角色，不是真人。',
  ja: 'このチャットの{name}はAIキャラクターです。実在の人物ではありません。',
  fr: 'Dans cette discussion, {name} sont des personnages d’IA, et non des personnes réelles.',
  de: 'In diesem Chat sind {name} KI-Figuren, keine echten Menschen.',
  pt: 'Nesta conversa, {name} são personagens de IA, não pessoas reais.',
};

/** Ends a list of names that is cut. It always stands for two or more. */
const OTHERS: Wording = {
  en: '{count} others',
  ko: '그 외 {count}명',
  es: '{count} más',
  zh: '另外 {count} 位',
  ja: 'ほか{count}名',
  fr: '{count} autres',
  de: '{count} weitere',
  pt: 'mais {count}',
};

/** A room's disclosure lists this many items at most, and this much of each name, so that any platform can carry it. */
const MOST_NAMES = 20;
const LONGEST_NAME = 40;

const CRISIS: Wording = {
  en: 'It sounds like you are going through something very hard. You can talk to a real person right now. If you are in danger, please call your local emergency number.\n{resources}',
  ko: '많이 힘드신 것 같아요. 지금 바로 사람과 이야기할 수 있어요. 위급한 상황이라면 긴급 전화로 연락해 주세요.\n{resources}',
  es: 'Parece que estás pasando por algo muy difícil. Puedes hablar con una persona ahora mismo. Si estás en peligro, llama al número de emergencias.\n{resources}',
  zh: '听起来你现在很难受。你可以马上和真人聊一聊。如果有紧急危险，请拨打当地的急救电话。\n{resources}',
  ja: 'とてもつらい状況にいるのですね。今すぐ人に相談できます。危険が迫っているときは、緊急通報をしてください。\n{resources}',
  fr: 'Vous semblez traverser un moment très difficile. Vous pouvez parler à quelqu’un dès maintenant. En cas de danger, appelez le numéro d’urgence.\n{resources}',
  de: 'Es klingt, als ob du gerade etwas sehr Schweres durchmachst. Du kannst jetzt mit einem Menschen sprechen. Bei Gefahr wähle bitte den Notruf.\n{resources}',
  pt: 'Parece que você está passando por algo muito difícil. Você pode falar com uma pessoa agora. Se estiver em perigo, ligue para o número de emergência.\n{resources}',
};

export const languageOf = (locale: string): string => locale.toLowerCase().split('-')[0] ?? 'en';

function worded(own: Wording, usual: Wording, locale: string): string {
  const language = languageOf(locale);
  return own[locale] ?? own[language] ?? own.default ?? usual[language] ?? own.en ?? (usual.en as string);
}

export function disclosureText(settings: Config['safety'], name: string, locale: string): string {
  return worded(settings.disclosure, DISCLOSURE, locale).replaceAll('{name}', () => name);
}

/** Says that a room's personas are AIs. An operator's own wording gets the list of their names as `{name}`. */
export function roomDisclosureText(settings: Config['safety'], names: string[], locale: string): string {
  const shown = names.slice(0, names.length > MOST_NAMES ? MOST_NAMES - 1 : MOST_NAMES);
  const items = shown.map((name) => clipped(name, LONGEST_NAME));
  if (items.length === 1) return disclosureText(settings, items[0] as string, locale);
  const left = names.length - shown.length;
  if (left > 0) items.push(worded({}, OTHERS, locale).replace('{count}', String(left)));
  const language = Object.hasOwn(OTHERS, languageOf(locale)) ? languageOf(locale) : 'en';
  const listed = new Intl.ListFormat(language).format(items);
  return worded(settings.disclosure, ROOM_DISCLOSURE, locale).replaceAll('{name}', () => listed);
}

export function crisisText(settings: Config['safety'], user: Whereabouts, locale: string): string {
  const lines = helplinesFor(settings.resources, user).join('\n');
  return worded(settings.crisis, CRISIS, locale).replaceAll('{resources}', () => lines);
}
