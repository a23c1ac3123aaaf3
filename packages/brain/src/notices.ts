const DISCLOSURE: Record<string, string> = {
  en: 'You are chatting with {name}, an AI character, not a real person.',
  ko: '지금 대화 중인 {name}은(는) 실제 사람이 아닌 AI 캐릭터입니다.',
  es: 'Estás chateando con {name}, un personaje de IA, no una persona real.',
  zh: '你正在与 {name} 聊天。这是一个 AI 角色，不是真人。',
  ja: '{name}はAIキャラクターです。実在の人物ではありません。',
  fr: 'Vous discutez avec {name}, un personnage d’IA (AI), et non une personne réelle.',
  de: 'Du schreibst mit {name}, einer KI-Figur (AI), nicht mit einem echten Menschen.',
  pt: 'Você está conversando com {name}, um personagem de IA, não uma pessoa real.',
};

export const languageOf = (locale: string): string => locale.toLowerCase().split('-')[0] ?? 'en';

export function disclosureText(name: string, locale: string): string {
  return (DISCLOSURE[languageOf(locale)] ?? (DISCLOSURE.en as string)).replaceAll('{name}', () => name);
}
